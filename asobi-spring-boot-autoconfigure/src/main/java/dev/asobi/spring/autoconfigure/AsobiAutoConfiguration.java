package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredAccess;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredCredentials;
import dev.asobi.spring.autoconfigure.internal.config.ExactValuesBindHandler;
import dev.asobi.spring.autoconfigure.internal.config.PropertiesConnectionDetails;
import dev.asobi.spring.autoconfigure.internal.config.PropertyNames;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.autoconfigure.internal.server.AsobiBeansRegistrar;
import dev.asobi.spring.autoconfigure.internal.server.AsobiLifecycle;
import dev.asobi.spring.autoconfigure.internal.server.AsobiRuntimeHints;
import dev.asobi.spring.autoconfigure.internal.server.DefaultAsobiServers;
import dev.asobi.spring.autoconfigure.internal.server.ServerFactory;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.internal.DefaultAsobiRoutines;
import dev.asobi.spring.listener.internal.ListenerProcessor;
import dev.asobi.spring.routine.AsobiRoutines;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import java.util.Objects;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationPropertiesBindHandlerAdvisor;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Auto-configuration for the service's own client, its fleets and their listeners.
 *
 * <p>A {@code WebSocketClient} bean named {@code asobiWebSocketClient} replaces Netty. TLS and any proxy are then
 * yours to set up, the cookies that a handshake sets are not kept, and a send that blocks holds up other clients.
 *
 * <p>You can wrap the {@code AsobiClient} bean, with an aspect or a class of your own, around the starter's client or
 * around one from the factory. The client inside is then started, reported in health and given the listeners. The
 * starter finds it through the wrapper's {@code lane()} or {@code name()}, so delegate at least one of those two, or
 * start-up fails. Listeners and extension interfaces use the client inside, so their calls do not pass through the
 * wrapper.
 *
 * <p>With Spring's AOT processing, these are fixed at build time: whether the service has its own client, whether
 * there is a token store, whether {@code AsobiOps} exists, and which fleets exist. Build with some value for
 * {@code asobi.ops.secret} if you will set one at run time.
 */
@AutoConfiguration(after = SslAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "asobi.enabled", matchIfMissing = true)
@EnableConfigurationProperties({AsobiProperties.class, AsobiEmbeddedProperties.class})
@Import(AsobiBeansRegistrar.class)
@ImportRuntimeHints(AsobiRuntimeHints.class)
public final class AsobiAutoConfiguration {

    AsobiAutoConfiguration() {}

    @Bean
    static ConfigurationPropertiesBindHandlerAdvisor asobiExactValuesAdvisor(ConfigurableEnvironment environment) {
        return (parent) -> new ExactValuesBindHandler(parent, environment.getPropertySources());
    }

    @Bean
    @ConditionalOnMissingBean(AsobiConnectionDetails.class)
    PropertiesConnectionDetails asobiConnectionDetails(
            AsobiProperties properties, AsobiEmbeddedProperties embedded, Environment environment) {
        embedded.checkApplied(PropertyValues.isSet(environment, "asobi.url"));
        return new PropertiesConnectionDetails(properties);
    }

    @Bean
    ServerBeans asobiServerBeans(ConfigurableApplicationContext context) {
        return AsobiBeansRegistrar.beansOf(context.getBeanFactory(), context.getEnvironment());
    }

    @Bean
    ServerFactory asobiServerFactory(
            AsobiProperties properties, ServerBeans beans, ConfigurableApplicationContext context) {
        PropertyNames.warnOfUnknown(context.getEnvironment());
        AsobiBeansRegistrar.checkCredentials(beans);
        ServerFactory factory = new ServerFactory(properties, beans, context.getEnvironment(), context);
        // Spring destroys dependents first, so a container that supplies the details stops after the clients.
        for (String details : context.getBeanNamesForType(AsobiConnectionDetails.class)) {
            context.getBeanFactory().registerDependentBean(details, "asobiServerFactory");
        }
        return factory;
    }

    @Bean
    @ConditionalOnMissingBean
    AsobiServers asobiServers(ServerBeans beans) {
        return new DefaultAsobiServers(beans);
    }

    // Not a default candidate, so that it never answers the application's own need for a WebSocketClient.
    @Bean(name = ServerFactory.SOCKETS, defaultCandidate = false)
    @ConditionalOnMissingBean(name = ServerFactory.SOCKETS)
    NettyWebSocketClient asobiWebSocketClient(ServerFactory factory) {
        return factory.sockets();
    }

    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnTokenStore.class)
    AsobiTokenStore asobiTokenStore(AsobiProperties properties, ServerBeans beans) {
        return Objects.requireNonNull(ConfiguredAccess.storeOfProperties(properties.tokenStore(), beans));
    }

    @Bean
    ServerRuntime asobiRuntime(ServerFactory factory) {
        return factory.runtime();
    }

    @Bean
    @ConditionalOnMissingBean
    AsobiClientFactory asobiClientFactory(ServerFactory factory) {
        return factory.clients();
    }

    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnCredentials.class)
    AsobiClient asobiClient(ServerFactory factory) {
        return factory.client();
    }

    @Bean
    @ConditionalOnMissingBean
    AsobiFleets asobiFleets(ServerFactory factory) {
        return factory.fleets();
    }

    @Bean
    static ListenerProcessor asobiListenerProcessor(ConfigurableListableBeanFactory beanFactory) {
        return new ListenerProcessor(beanFactory);
    }

    @Bean
    @ConditionalOnMissingBean
    AsobiRoutines asobiRoutines(ServerBeans beans) {
        return new DefaultAsobiRoutines(beans);
    }

    @Bean
    Deployment asobiDeployment(ServerFactory factory, ObjectProvider<AsobiClient> client, AsobiFleets fleets) {
        return factory.deploymentOf(client.getIfUnique(), fleets);
    }

    @Bean
    @DependsOn("asobiDeployment")
    AsobiLifecycle asobiLifecycle(ServerFactory factory) {
        return factory.lifecycle();
    }

    // Not named asobiServer, which is a likely name for an application's container bean. It has no destroy method,
    // since the context closes each part.
    @Bean(destroyMethod = "")
    @ConditionalOnMissingBean
    AsobiServer asobiDefaultServer(ServerFactory factory, ObjectProvider<AsobiClient> client) {
        return factory.serverWith(client::getIfAvailable);
    }

    static class OnCredentials implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            AsobiProperties.Auth auth = Binder.get(environment).bindOrCreate("asobi.auth", AsobiProperties.Auth.class);
            ServerBeans beans = AsobiBeansRegistrar.beansOf(context.getBeanFactory(), environment);
            return new ConfiguredCredentials(auth, beans).exist();
        }
    }

    static class OnTokenStore implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return PropertyValues.isSet(context.getEnvironment(), "asobi.token-store.directory")
                    || Binder.get(context.getEnvironment())
                            .bind("asobi.token-store.jdbc", Boolean.class)
                            .orElse(false);
        }
    }
}
