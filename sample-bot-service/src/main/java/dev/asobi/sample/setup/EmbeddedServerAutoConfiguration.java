package dev.asobi.sample.setup;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.util.Map;
import java.util.UUID;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.StringUtils;

/** Starts a stand-in server, unless {@code asobi.url} or a service connection names a server. */
@AutoConfiguration(
        before = AsobiAutoConfiguration.class,
        afterName = "org.springframework.boot.testcontainers.service.connection.ServiceConnectionAutoConfiguration")
@Conditional(EmbeddedServerAutoConfiguration.OnNoUrl.class)
@ConditionalOnMissingBean(AsobiConnectionDetails.class)
@Import(EmbeddedServerAutoConfiguration.Defaults.class)
class EmbeddedServerAutoConfiguration {

    @Bean
    EmbeddedAsobiServer sampleServer() {
        EmbeddedAsobiServer server = EmbeddedAsobiServer.builder()
                .addressLimits(false)
                .opsSecret(UUID.randomUUID().toString())
                .historySize(0)
                .start();
        new EmbeddedQuests().installIn(server);
        return server;
    }

    @Bean
    AsobiConnectionDetails sampleServerDetails(EmbeddedAsobiServer server) {
        return new AsobiConnectionDetails() {
            @Override
            public String getUrl() {
                return server.url();
            }

            @Override
            public String getOpsSecret() {
                return server.opsSecret().orElseThrow();
            }
        };
    }

    /** A registrar, since {@code @PropertySource} would apply before it is known whether a bean names a server. */
    record Defaults(Environment environment) implements ImportBeanDefinitionRegistrar {

        @Override
        public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
            Map<String, Object> defaults = Map.of(
                    "asobi.limits.connects", 0,
                    "asobi.limits.logins", 0,
                    "asobi.limits.registrations", 0,
                    "asobi.limits.requests", 0,
                    "shepherd.password", "only-for-the-embedded-server",
                    "fleet.secret", "only-for-the-embedded-server");
            ((ConfigurableEnvironment) this.environment)
                    .getPropertySources()
                    .addLast(new MapPropertySource("embeddedServer", defaults));
        }
    }

    static class OnNoUrl implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !StringUtils.hasText(context.getEnvironment().getProperty("asobi.url"));
        }
    }
}
