package dev.asobi.spring.autoconfigure;

import static dev.asobi.spring.autoconfigure.InvalidAsobiPropertiesException.check;
import static dev.asobi.spring.autoconfigure.PropertyValues.rate;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.auth.internal.AuthRuntimeHints;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.internal.ApplicationHooks;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.ClientRuntime;
import dev.asobi.spring.client.internal.ClientSpec;
import dev.asobi.spring.client.internal.DefaultClientFactory;
import dev.asobi.spring.client.internal.JoinPlan;
import dev.asobi.spring.client.internal.ManagedClient;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.internal.Fleets;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.JdkTransport;
import dev.asobi.spring.listener.internal.ListenerProcessor;
import dev.asobi.spring.protocol.AsobiJsonCustomizer;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientObserver;
import dev.asobi.spring.support.internal.Pacer;
import dev.asobi.spring.support.internal.Scheduler;
import dev.asobi.spring.support.internal.SystemThreads;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.thread.Threading;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.socket.client.WebSocketClient;
import tools.jackson.databind.JacksonModule;

/** Auto-configuration for the service's own client, its fleets and their listeners. */
@AutoConfiguration(after = SslAutoConfiguration.class)
@ConditionalOnBooleanProperty(name = "asobi.enabled", matchIfMissing = true)
@EnableConfigurationProperties(AsobiProperties.class)
@Import(FleetBeansRegistrar.class)
@ImportRuntimeHints({SocketRuntimeHints.class, AuthRuntimeHints.class})
public final class AsobiAutoConfiguration {

    private static final String TRANSPORT = "asobiWebSocketClient";

    AsobiAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    AsobiConnectionDetails asobiConnectionDetails(AsobiProperties properties) {
        return new AsobiConnectionDetails() {
            @Override
            public String getUrl() {
                return properties.url();
            }

            @Override
            public @Nullable String getOpsSecret() {
                return PropertyValues.text("asobi.ops.secret", properties.ops().secret());
            }
        };
    }

    @Bean
    ConfiguredSettings asobiSettings(
            AsobiProperties properties,
            AsobiConnectionDetails details,
            ObjectProvider<SslBundles> bundles,
            Environment environment) {
        SuspectProperties.warn(environment);
        return ConfiguredSettings.of(properties, details, bundles.getIfAvailable());
    }

    @Bean
    AsobiJson asobiJson(ObjectProvider<JacksonModule> modules, ObjectProvider<AsobiJsonCustomizer> customizers) {
        return new AsobiJson((builder) -> {
            builder.findAndAddModules().addModules(modules.orderedStream().toList());
            customizers.orderedStream().forEach((customizer) -> customizer.customize(builder));
        });
    }

    @Bean
    SystemThreads asobiThreads(AsobiProperties properties, Environment environment) {
        return new SystemThreads(
                PropertyValues.within(
                        "asobi.lanes.max-threads", properties.lanes().maxThreads(), 1, 100_000),
                Threading.VIRTUAL.isActive(environment));
    }

    @Bean
    ClientEnvironment asobiEnvironment(
            SystemThreads threads, ConfiguredSettings settings, @Qualifier(TRANSPORT) WebSocketClient transport) {
        return ClientEnvironment.system(
                threads, transport, new JdkTransport(settings.connection().requestTimeout(), settings.tls()));
    }

    @Bean
    AsobiHttp asobiHttp(
            AsobiProperties properties,
            ConfiguredSettings settings,
            AsobiJson json,
            ClientEnvironment environment,
            ObjectProvider<ObservationRegistry> observations) {
        return new AsobiHttp(
                settings.server(),
                json,
                settings.connection().requestTimeout(),
                environment.http(),
                observations.getIfUnique(() -> ObservationRegistry.NOOP),
                new Pacer(rate("asobi.limits.requests", properties.limits().requests()), environment.scheduler()),
                environment.scheduler());
    }

    // Not a default candidate, so that it never answers the application's own need for a WebSocketClient.
    @Bean(name = TRANSPORT, defaultCandidate = false)
    @ConditionalOnMissingBean(name = TRANSPORT)
    NettyWebSocketClient asobiWebSocketClient(ConfiguredSettings settings) {
        return new NettyWebSocketClient(
                settings.tls(),
                settings.connection().maxFrameSize(),
                settings.connection().requestTimeout());
    }

    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnTokenDirectory.class)
    AsobiTokenStore asobiTokenStore(AsobiProperties properties) {
        return AsobiTokenStore.directory(PropertyValues.path(PropertyValues.required(
                "asobi.token-store.directory", properties.tokenStore().directory(), "A token store")));
    }

    @Bean
    ClientRuntime asobiRuntime(
            AsobiProperties properties,
            ConfiguredSettings settings,
            AsobiJson json,
            ClientEnvironment environment,
            AsobiHttp http,
            ObjectProvider<AsobiTokenStore> tokenStore,
            ApplicationContext context) {
        AsobiProperties.Limits limits = properties.limits();
        Scheduler timer = environment.scheduler();
        AuthContext auth = new AuthContext(
                settings.server(),
                http,
                tokenStore.getIfAvailable(),
                new Pacer(rate("asobi.limits.logins", limits.logins()), timer),
                new Pacer(rate("asobi.limits.registrations", limits.registrations()), timer),
                environment.workers().signIns(),
                timer,
                environment.random(),
                PropertyValues.positive("asobi.token-lifetime", properties.tokenLifetime()),
                settings.connection().requestTimeout());
        ConnectionContext connections = new ConnectionContext(
                settings.connection(),
                environment.sockets(),
                json,
                new FrameDecoder(json),
                new Pacer(rate("asobi.limits.connects", limits.connects()), timer),
                timer,
                environment.random(),
                environment.workers().dials());
        // The handler is looked up when first needed, so that it can itself depend on a client.
        Supplier<Optional<AsobiErrorHandler>> errorHandler = SingletonSupplier.of(() -> Optional.ofNullable(
                context.getBeanProvider(AsobiErrorHandler.class).getIfAvailable()));
        ApplicationHooks hooks = new ApplicationHooks(
                () -> errorHandler.get().orElse(null),
                (event) -> {
                    if (!(context instanceof ConfigurableApplicationContext configurable) || configurable.isActive()) {
                        context.publishEvent(event);
                    }
                },
                context.getBeanProvider(ClientObserver.Factory.class)
                        .getIfAvailable(() -> (group) -> ClientObserver.NONE),
                context.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP));
        return new ClientRuntime(
                settings.client(),
                environment,
                auth,
                connections,
                new Pacer(rate("asobi.limits.resyncs", limits.resyncs()), timer),
                hooks);
    }

    @Bean
    @ConditionalOnMissingBean
    AsobiClientFactory asobiClientFactory(ClientRuntime runtime, AsobiProperties properties) {
        return new DefaultClientFactory(runtime, properties.join().resumeWait());
    }

    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnCredentialsCondition.class)
    AsobiClient asobiClient(
            AsobiProperties properties,
            ClientRuntime runtime,
            ObjectProvider<AsobiCredentialsProvider> credentials,
            ObjectProvider<GuestDeviceStore> devices) {
        JoinPlan plan = ConfiguredPlaces.plan("asobi.join", properties.join());
        boolean withSocket = properties.socket().enabled();
        check(
                withSocket || !ConfiguredPlaces.asksForAnything(plan),
                "asobi.join needs a socket, but asobi.socket.enabled is false",
                "Remove one of them");
        return runtime.create(new ClientSpec(
                ClientGroup.DEFAULT,
                runtime.group(ClientGroup.DEFAULT),
                ConfiguredCredentials.provider(
                        properties.auth(), credentials.getIfAvailable(), devices.getIfAvailable()),
                plan,
                withSocket));
    }

    @Bean
    @ConditionalOnMissingBean
    AsobiFleets asobiFleets(AsobiProperties properties, ClientRuntime runtime) {
        return new Fleets(ConfiguredPlaces.fleets(properties), runtime);
    }

    @Bean
    static ListenerProcessor asobiListenerProcessor(ConfigurableListableBeanFactory beanFactory) {
        return new ListenerProcessor(beanFactory);
    }

    @Bean
    Deployment asobiDeployment(
            AsobiProperties properties,
            ObjectProvider<AsobiClient> clients,
            AsobiFleets fleets,
            AsobiConnectionDetails details,
            AsobiHttp http,
            ConfiguredSettings settings) {
        AsobiClient client = clients.getIfUnique();
        check(
                client != null
                        || !ConfiguredPlaces.asksForAnything(ConfiguredPlaces.plan("asobi.join", properties.join())),
                "asobi.join is for the service's own client, and there is none",
                "Set asobi.auth, or move 'join' under a fleet");
        boolean operator = details.getOpsSecret() != null
                || StringUtils.hasText(properties.ops().secret());
        return new Deployment(
                (client instanceof ManagedClient managed) ? managed : null, fleets, operator, settings.server(), http);
    }

    @Bean
    AsobiLifecycle asobiLifecycle(
            AsobiProperties properties,
            ClientRuntime runtime,
            Deployment deployment,
            ConfigurableApplicationContext context) {
        Duration timeout = PropertyValues.positive("asobi.startup-timeout", properties.startupTimeout());
        return new AsobiLifecycle(
                runtime,
                deployment,
                (properties.startup() == AsobiProperties.Startup.AWAIT)
                        ? new StartupWait(deployment, runtime.environment().scheduler(), timeout)
                        : null,
                context);
    }

    static class OnTokenDirectory implements Condition {

        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return PropertyValues.isSet(context.getEnvironment(), "asobi.token-store.directory");
        }
    }
}
