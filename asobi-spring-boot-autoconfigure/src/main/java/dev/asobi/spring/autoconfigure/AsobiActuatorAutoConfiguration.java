package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.actuate.internal.AsobiEndpoint;
import dev.asobi.spring.actuate.internal.AsobiGauges;
import dev.asobi.spring.actuate.internal.AsobiHealthIndicator;
import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.actuate.internal.GroupMeters;
import dev.asobi.spring.support.internal.ClientObserver;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Auto-configuration for health, meters and the {@code asobi} endpoint, each as far as its library is present. */
@AutoConfiguration(
        after = AsobiAutoConfiguration.class,
        afterName = "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration")
@ConditionalOnBean(Deployment.class)
public final class AsobiActuatorAutoConfiguration {

    AsobiActuatorAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    static class HealthConfiguration {

        @Bean
        @ConditionalOnEnabledHealthIndicator("asobi")
        @ConditionalOnMissingBean(name = {"asobiHealthIndicator", "asobiHealthContributor"})
        AsobiHealthIndicator asobiHealthIndicator(Deployment deployment, AsobiProperties properties) {
            return new AsobiHealthIndicator(deployment, properties.health().minReady());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    @ConditionalOnSingleCandidate(MeterRegistry.class)
    static class MetricsConfiguration {

        @Bean
        ClientObserver.Factory asobiMeters(MeterRegistry registry) {
            return (group) -> new GroupMeters(registry, group);
        }

        @Bean
        AsobiGauges asobiGauges(MeterRegistry registry, Deployment deployment) {
            return new AsobiGauges(registry, deployment);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class EndpointConfiguration {

        @Bean
        @ConditionalOnAvailableEndpoint
        @ConditionalOnMissingBean(name = "asobiEndpoint")
        AsobiEndpoint asobiEndpoint(Deployment deployment) {
            return new AsobiEndpoint(deployment);
        }

        /** Hides secrets from the env and configprops endpoints even when they are told to show values. */
        @Bean
        @ConditionalOnMissingBean(name = "asobiSanitizingFunction")
        SanitizingFunction asobiSanitizingFunction() {
            return new SecretSanitizer();
        }
    }
}
