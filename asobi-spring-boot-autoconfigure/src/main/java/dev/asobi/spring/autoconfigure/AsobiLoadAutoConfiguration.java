package dev.asobi.spring.autoconfigure;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.actuate.internal.LoadTimers;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.autoconfigure.internal.load.ConfiguredLoad;
import dev.asobi.spring.autoconfigure.internal.load.LoadLauncher;
import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.load.internal.LoadRunner;
import dev.asobi.spring.load.internal.SampleCollector;
import dev.asobi.spring.support.internal.ServerBeans;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.ClassUtils;

/** Auto-configuration for the load run that {@code asobi.load} describes. */
@AutoConfiguration(
        after = {AsobiAutoConfiguration.class, ApplicationAvailabilityAutoConfiguration.class},
        afterName =
                "org.springframework.boot.micrometer.metrics.autoconfigure.export.simple.SimpleMetricsExportAutoConfiguration",
        beforeName =
                "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration")
@Conditional(AsobiLoadAutoConfiguration.OnLoad.class)
@ConditionalOnBooleanProperty(name = "asobi.enabled", matchIfMissing = true)
@EnableConfigurationProperties(AsobiLoadProperties.class)
public final class AsobiLoadAutoConfiguration {

    AsobiLoadAutoConfiguration() {}

    @Bean
    SampleCollector asobiLoadSamples() {
        return new SampleCollector();
    }

    @Bean
    @ConditionalOnProperty(LoadLauncher.Merger.PROPERTY)
    AsobiLoad asobiLoadMerge(AsobiLoadProperties load) {
        return LoadLauncher.Merger.folder(load.merge())::merge;
    }

    // Never lazy, since it must empty the fleet before that starts.
    @Bean
    @Lazy(false)
    @ConditionalOnMissingBean(name = "asobiLoadMerge")
    LoadRunner asobiLoad(
            AsobiLoadProperties load, AsobiProperties properties, ServerBeans beans, SampleCollector collector) {
        return ConfiguredLoad.runner(load, properties, beans, collector);
    }

    @Bean
    @ConditionalOnMissingBean(name = "asobiLoadMerge")
    LoadLauncher asobiLoadLauncher(
            LoadRunner runner, AsobiLoadProperties load, ConfigurableApplicationContext context) {
        return new LoadLauncher(runner, load, context);
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnTimers.class)
    static class TimersConfiguration {

        @Bean
        LoadTimers asobiLoadTimers(AsobiLoadProperties load, SampleCollector collector) {
            return new LoadTimers(load.timers(), collector);
        }

        @Bean
        SmartInitializingSingleton asobiLoadTimersCheck(LoadTimers timers, ObjectProvider<MeterRegistry> registries) {
            return () -> check(
                    timers.receivesFrom(registries.getIfUnique()),
                    "asobi.load.timers cannot hear the application's MeterRegistry",
                    "Let Spring Boot's metrics auto-configuration combine the registries: mark none of yours as primary");
        }
    }

    /** Checks for the library here, since the beans' classes cannot be loaded without it. */
    static class OnLoad implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            boolean isSet = PropertyValues.isLoadRun(context.getEnvironment());
            if (isSet) {
                LoadLauncher.requireHistograms(context.getClassLoader());
            }
            return isSet;
        }
    }

    static class OnTimers implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            boolean isSet = !Binder.get(context.getEnvironment())
                    .bind("asobi.load.timers", Bindable.listOf(String.class))
                    .orElse(List.of())
                    .isEmpty();
            check(
                    !isSet
                            || ClassUtils.isPresent(
                                    "io.micrometer.core.instrument.MeterRegistry", context.getClassLoader()),
                    "asobi.load.timers needs Micrometer",
                    "Add spring-boot-starter-actuator");
            return isSet;
        }
    }
}
