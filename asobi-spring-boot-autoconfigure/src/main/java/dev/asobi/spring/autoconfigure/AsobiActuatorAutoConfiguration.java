package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.actuate.internal.AsobiEndpoint;
import dev.asobi.spring.actuate.internal.AsobiGauges;
import dev.asobi.spring.actuate.internal.AsobiHealthIndicator;
import dev.asobi.spring.actuate.internal.AsobiUiEndpoint;
import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.actuate.internal.GroupMeters;
import dev.asobi.spring.autoconfigure.internal.diagnostics.SecretSanitizer;
import dev.asobi.spring.autoconfigure.internal.server.AsobiBeansRegistrar;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.ServerBeans;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.actuate.endpoint.web.PathMappedEndpoints;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Auto-configuration for health, meters and the {@code asobi} endpoint and the inspector, each as far as its library is present.
 *
 * <p>Actuator's {@code env} and {@code configprops} endpoints hide the starter's passwords, secrets, tokens and header
 * values, even with {@code show-values: always}. A value that contains such a setting is hidden whole. That covers the
 * JVM's record of its command line, {@code JAVA_TOOL_OPTIONS} and {@code SPRING_APPLICATION_JSON}.
 *
 * <p>A variable of your own, to which such a property refers, is outside {@code asobi} and is not hidden. Other users
 * of the machine can also read a command line, so prefer a variable or a file for a secret.
 *
 * <p>In health's details, {@code size} is the size of the whole fleet, and {@code running} is the part of it that this
 * process runs. {@code notReady} names up to ten bots of each fleet, each with its reason.
 *
 * <p>The health of {@code asobi} depends on what the service has:
 *
 * <ul>
 *   <li>Fleets, or a client of its own with a socket: {@code UP} when its own client is ready and so is enough of each
 *       fleet. {@code asobi.health.min-ready} sets that share, which is 0.9 by default.
 *   <li>Only an HTTP client, or only an ops secret: {@code UP} when the server's {@code /ready} route answers.
 *   <li>None of these: {@code UNKNOWN}.
 * </ul>
 *
 * <p>Health is also {@code DOWN} while the server refuses the ops secret. The tokens of an {@code AsobiOpsTokenProvider} are
 * not tried, since one may rightly lack the capability to read. Health waits half a second for a server's answer, and then
 * gives the one before, so a frozen server shows once {@code asobi.request-timeout} has passed.
 */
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
        @Conditional(OnSeveralServers.class)
        CompositeHealthContributor asobiHealthContributor(ServerBeans beans) {
            Map<String, HealthIndicator> servers = new LinkedHashMap<>();
            beans.each()
                    .forEach((each) ->
                            servers.put(each.server(), new AsobiHealthIndicator(each.require(Deployment.class))));
            return CompositeHealthContributor.fromMap(servers);
        }

        @Bean
        @ConditionalOnEnabledHealthIndicator("asobi")
        @ConditionalOnMissingBean(name = {"asobiHealthIndicator", "asobiHealthContributor"})
        AsobiHealthIndicator asobiHealthIndicator(Deployment deployment) {
            return new AsobiHealthIndicator(deployment);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    @ConditionalOnSingleCandidate(MeterRegistry.class)
    static class MetricsConfiguration {

        @Bean
        ClientMeters.Factory asobiMeters(MeterRegistry registry) {
            return (server, group) -> new GroupMeters(registry, server, group);
        }

        @Bean
        SmartInitializingSingleton asobiGauges(MeterRegistry registry, ServerBeans beans) {
            return () -> beans.each()
                    .forEach((server) -> new AsobiGauges(registry, server.require(Deployment.class)).register());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
    static class EndpointConfiguration {

        @Bean
        @ConditionalOnAvailableEndpoint
        @ConditionalOnMissingBean(name = "asobiEndpoint")
        AsobiEndpoint asobiEndpoint(ServerBeans beans, ObjectProvider<EndpointAccessResolver> access) {
            return new AsobiEndpoint(beans, access.getIfAvailable(() -> (id, defaultAccess) -> defaultAccess));
        }

        @Bean
        @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
        @ConditionalOnMissingBean(name = "asobiUiEndpoint")
        AsobiUiEndpoint asobiUiEndpoint(ObjectProvider<PathMappedEndpoints> paths) {
            return new AsobiUiEndpoint(paths::getObject);
        }

        /** Hides secrets from the env and configprops endpoints even when they are told to show values. */
        @Bean
        @ConditionalOnMissingBean(name = "asobiSanitizingFunction")
        SanitizingFunction asobiSanitizingFunction() {
            return new SecretSanitizer();
        }
    }

    static class OnSeveralServers implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !AsobiBeansRegistrar.servers(context.getEnvironment()).isEmpty();
        }
    }
}
