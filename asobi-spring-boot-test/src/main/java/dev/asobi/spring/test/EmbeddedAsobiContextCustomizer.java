package dev.asobi.spring.test;

import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.MergedContextConfiguration;

/** Gives a test's context its server. Equal annotations make equal customizers, and so share a cached context. */
record EmbeddedAsobiContextCustomizer(EmbeddedAsobi annotation) implements ContextCustomizer {

    /** Of the server's bean, and of the property source by which the client tells a test's properties from the rest. */
    static final String NAME = "embeddedAsobiServer";

    /** Boot's source for {@code SPRING_APPLICATION_JSON}, which comes before the system properties. */
    private static final String APPLICATION_JSON = "spring.application.json";

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        if (context.getParent() != null && context.getParent().containsBean(NAME)) {
            return;
        }
        EmbeddedAsobiServer server = builder().start();
        // Registered first, so it is destroyed last, and also when the context fails to start.
        DefaultSingletonBeanRegistry beans = (DefaultSingletonBeanRegistry) context.getBeanFactory();
        beans.registerSingleton(NAME, server);
        beans.registerDisposableBean(NAME, server::close);
        register(BotFailures.BEAN_NAME, server.botFailures(), (BeanDefinitionRegistry) beans);
        if (this.annotation.virtualTime()) {
            server.clientBeans().forEach((name, bean) -> register(name, bean, (BeanDefinitionRegistry) beans));
        }
        // Below the test's own properties. Above the application's, and above an ASOBI_URL that names a real server.
        MutablePropertySources sources = context.getEnvironment().getPropertySources();
        sources.addBefore(
                sources.contains(APPLICATION_JSON)
                        ? APPLICATION_JSON
                        : StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME,
                new MapPropertySource(NAME, properties(server)));
    }

    /** The clock and the random numbers are for the application too, in place of its own. The rest it never meets. */
    private static void register(String name, Object bean, BeanDefinitionRegistry registry) {
        RootBeanDefinition definition = new RootBeanDefinition(bean.getClass());
        definition.setInstanceSupplier(() -> bean);
        boolean shared = bean instanceof Clock || bean instanceof RandomGenerator;
        definition.setPrimary(shared);
        definition.setAutowireCandidate(shared);
        definition.setSynthetic(true);
        registry.registerBeanDefinition(name, definition);
    }

    private Map<String, Object> properties(EmbeddedAsobiServer server) {
        Map<String, Object> properties = new HashMap<>(DevelopmentServerRegistrar.propertiesOf(server));
        if (!this.annotation.limits() || !this.annotation.addressLimits()) {
            properties.putAll(DevelopmentServerRegistrar.NO_ADDRESS_LIMITS);
        }
        return properties;
    }

    @Override
    public String toString() {
        return "@EmbeddedAsobi";
    }

    private EmbeddedAsobiServer.Builder builder() {
        EmbeddedAsobiServer.Builder builder = EmbeddedAsobiServer.builder()
                .virtualTime(this.annotation.virtualTime())
                .limits(this.annotation.limits())
                .addressLimits(this.annotation.addressLimits())
                .binaryWire(this.annotation.binaryWire())
                .guestSignIn(this.annotation.guestSignIn());
        if (!this.annotation.game().isBlank()) {
            builder.game(GameLocation.resolve(
                    "@EmbeddedAsobi's game", this.annotation.game().strip()));
        }
        if (!this.annotation.opsSecret().isEmpty()) {
            builder.opsSecret(this.annotation.opsSecret());
        }
        if (this.annotation.seed() != Long.MIN_VALUE) {
            builder.seed(this.annotation.seed());
        }
        duration("networkDelay", this.annotation.networkDelay()).ifPresent(builder::networkDelay);
        duration("blockingLimit", this.annotation.blockingLimit()).ifPresent(builder::blockingLimit);
        duration("accessTokenLifetime", this.annotation.accessTokenLifetime()).ifPresent(builder::accessTokenLifetime);
        duration("matchDuration", this.annotation.matchDuration()).ifPresent(builder::matchDuration);
        duration("idleTimeout", this.annotation.idleTimeout()).ifPresent(builder::idleTimeout);
        return builder;
    }

    private static Optional<Duration> duration(String attribute, String value) {
        try {
            return value.isBlank()
                    ? Optional.empty()
                    : Optional.of(DurationFormatterUtils.detectAndParse(value.strip()));
        } catch (IllegalArgumentException ex) {
            throw new IllegalArgumentException(
                    "@EmbeddedAsobi's " + attribute + " must be a duration such as 2s, but is '" + value + "'", ex);
        }
    }
}
