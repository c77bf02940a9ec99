package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.actuate.internal.ServerCheck;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.auth.internal.GuardedTokenStore;
import dev.asobi.spring.auth.internal.SignInExecutor;
import dev.asobi.spring.auth.internal.TokenOwners;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredAccess;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredCredentials;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredFleets;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredPlaces;
import dev.asobi.spring.autoconfigure.internal.config.PropertiesConnectionDetails;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.autoconfigure.internal.config.ServerSettingsMapper;
import dev.asobi.spring.autoconfigure.internal.diagnostics.FrameLogging;
import dev.asobi.spring.autoconfigure.internal.server.AsobiLifecycle.ShutdownLimit;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.ClientSpec;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClientFactory;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.client.internal.ServerSettings;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.connection.internal.ConnectionSettings;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.http.internal.ExtraHeaders;
import dev.asobi.spring.http.internal.JdkTransport;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.internal.DefaultAsobiOps;
import dev.asobi.spring.ops.internal.OpsAccess;
import dev.asobi.spring.protocol.AsobiJsonCustomizer;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.concurrent.SystemThreads;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.thread.Threading;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.socket.client.WebSocketClient;
import tools.jackson.databind.JacksonModule;

/**
 * Builds the parts of one server from its properties, and closes those that hold threads. It is the only wiring there
 * is: the auto-configuration, {@link AsobiBeansRegistrar} and {@link DefaultServerBuilder} each make beans of what its
 * public methods return. One part finds another among those beans, since the application may have replaced it. The
 * shared parts are built on first use, so that an application's bean can use one part and be used by another.
 */
public final class ServerFactory implements AutoCloseable {

    public static final String SOCKETS = "asobiWebSocketClient";

    /** How long a process that starts waits to hear from an older one, besides the round trips. */
    private static final Duration ANSWER_WAIT = Duration.ofMillis(400);

    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();

    private final SingletonSupplier<AsobiJson> json = SingletonSupplier.of(this::buildJson);

    private final SingletonSupplier<ClientEnvironment> environment = SingletonSupplier.of(this::buildEnvironment);

    private final SingletonSupplier<AsobiHttp> http = SingletonSupplier.of(this::buildHttp);

    private final SingletonSupplier<ServerRuntime> runtime = SingletonSupplier.of(this::buildRuntime);

    private final SingletonSupplier<Boolean> usesLocks = SingletonSupplier.of(this::hasLockRegistry);

    private final AsobiProperties properties;

    private final ServerBeans beans;

    private final @Nullable ConfigurableApplicationContext context;

    private final ConfigurableEnvironment springEnvironment;

    private final ConfiguredAccess access;

    private final ServerSettings settings;

    private final ExtraHeaders headers;

    private volatile boolean builtClient;

    private volatile @Nullable DefaultAsobiFleets builtFleets;

    /**
     * Checks the properties that every client shares.
     *
     * @param beans where to find what the application supplies, such as a token store or a frame tap
     * @param context {@code null} for a server from the builder
     */
    public ServerFactory(
            AsobiProperties properties,
            ServerBeans beans,
            ConfigurableEnvironment environment,
            @Nullable ConfigurableApplicationContext context) {
        this.properties = properties;
        this.beans = beans;
        this.context = context;
        this.springEnvironment = environment;
        AsobiConnectionDetails details = Objects.requireNonNullElseGet(
                beans.own(AsobiConnectionDetails.class), () -> new PropertiesConnectionDetails(properties));
        new ConfiguredCredentials(properties.auth(), beans).checkDisplayName(environment);
        this.access = new ConfiguredAccess(properties, beans, details);
        this.settings = ServerSettingsMapper.map(properties, details, beans);
        this.headers = ServerSettingsMapper.headers(properties, this.settings.proxies(), beans);
        if (context != null) {
            EmbeddedTestSupport.checkUrl(context, beans, details);
        }
    }

    /** Creates the factory of a server under {@code asobi.servers}. */
    public static ServerFactory named(String name, ConfigurableApplicationContext context, ServerBeans allBeans) {
        ServerBeans beans = allBeans.of(name);
        return localizing(beans, () -> {
            check(
                    beans.hasOwn(AsobiConnectionDetails.class)
                            || PropertyValues.isSet(context.getEnvironment(), beans.localize("asobi.url")),
                    "A further server has no default address, so it needs asobi.url",
                    "Set asobi.url");
            check(
                    !VirtualTime.isIn(context),
                    "Virtual time runs one server, which would take the calls meant for asobi.url",
                    "Test several servers in real time");
            AsobiProperties properties =
                    AsobiBeansRegistrar.servers(context.getEnvironment()).get(name);
            return new ServerFactory(Objects.requireNonNull(properties), beans, context.getEnvironment(), context);
        });
    }

    public AsobiServer server() {
        return serverWith(() -> this.beans.own(AsobiClient.class));
    }

    /** Takes the client from the caller, since only injection leaves out the beans that are not default candidates. */
    public AsobiServer serverWith(Supplier<@Nullable AsobiClient> client) {
        return new DefaultAsobiServer(client);
    }

    public ServerRuntime runtime() {
        return localizing(this.beans, this.runtime::obtain);
    }

    public NettyWebSocketClient sockets() {
        ConnectionSettings connection = this.settings.connection();
        return new NettyWebSocketClient(
                this.settings.tls(), this.settings.proxies(), connection.maxFrameSize(), connection.requestTimeout());
    }

    public AsobiClientFactory clients() {
        return new DefaultAsobiClientFactory(runtime(), this.properties.join().resumeWait());
    }

    /** Makes the service's own client. */
    public AsobiClient client() {
        return localizing(this.beans, () -> {
            JoinPlan plan = ownPlan();
            boolean withSocket = this.properties.socket().enabled();
            check(
                    withSocket || !ConfiguredPlaces.asksForAnything(plan),
                    "asobi.join needs a socket, but asobi.socket.enabled is false",
                    "Remove one of them");
            AsobiCredentialsProvider credentials =
                    new ConfiguredCredentials(this.properties.auth(), this.beans).provider();
            this.builtClient = true;
            ClientGroup group = runtime().group(ClientGroup.DEFAULT);
            return new DefaultAsobiClient(
                    new ClientSpec(group.name(), group, credentials, plan, withSocket), runtime());
        });
    }

    public AsobiFleets fleets() {
        ConfiguredFleets configured = new ConfiguredFleets(this.properties, this.beans, this::opsByCookies);
        Supplier<List<BotRecognizer>> recognizers =
                SingletonSupplier.of(() -> this.beans.allShared(BotRecognizer.class));
        List<FleetSpec> specs = localizing(this.beans, () -> configured.specs(this.usesLocks.obtain()));
        DefaultAsobiFleets fleets = new DefaultAsobiFleets(specs, runtime(), recognizers);
        this.builtFleets = fleets;
        return fleets;
    }

    /** Returns the operator plane, or {@code null} if there is no secret for it. */
    public @Nullable AsobiOps ops() {
        return localizing(this.beans, () -> opsWith(this.access.ops()));
    }

    private @Nullable AsobiOps opsWith(@Nullable OpsAccess access) {
        return (access != null) ? new DefaultAsobiOps(this.http.obtain(), access) : null;
    }

    public Deployment deployment() {
        return deploymentOf(this.beans.own(AsobiClient.class), this.beans.require(AsobiFleets.class));
    }

    /** Collects the client and the fleets to run, whether their beans are ours, decorated or replaced. */
    public Deployment deploymentOf(@Nullable AsobiClient bean, AsobiFleets fleets) {
        return localizing(this.beans, () -> {
            check(
                    bean != null || !ConfiguredPlaces.asksForAnything(ownPlan()),
                    "asobi.join is for the service's own client, and there is none",
                    "Set asobi.auth, or move 'join' under a fleet");
            DefaultAsobiClient client = (bean != null) ? DefaultAsobiClient.unwrap(bean, runtime()) : null;
            check(
                    client != null || bean == null || !this.builtClient,
                    "The AsobiClient bean hides the service's own client, which would neither connect nor get its listeners",
                    "Have the decorator pass lane() or name() on to the client that it wraps");
            return new Deployment(
                    client,
                    Objects.<AsobiFleets>requireNonNullElse(this.builtFleets, fleets),
                    this.access.hasOps(),
                    runtime(),
                    new ServerCheck(runtime(), opsWith(this.access.opsBySecret(() -> null))));
        });
    }

    /** Makes what starts and stops the clients. */
    public AsobiLifecycle lifecycle() {
        Deployment deployment = this.beans.require(Deployment.class);
        RegistryLocks locks = localizing(this.beans, this.usesLocks::obtain)
                ? new RegistryLocks(this.beans, deployment, applicationName(), this.properties.shard())
                : null;
        boolean awaits = this.properties.startup() == AsobiProperties.Startup.AWAIT;
        return new AsobiLifecycle(deployment, locks, awaits, ShutdownLimit.of(this.springEnvironment), this.context);
    }

    /** Runs a step, and has its failures name this server's properties, as in {@code asobi.servers.eu.url}. */
    private static <T extends @Nullable Object> T localizing(ServerBeans beans, Supplier<T> step) {
        try {
            return step.get();
        } catch (AsobiSetupException ex) {
            throw beans.isDefault()
                    ? ex
                    : new AsobiSetupException(beans.localize(ex.problem()), beans.localize(ex.action()));
        }
    }

    private @Nullable Function<Cookies, AsobiOps> opsByCookies() {
        OpsAccess access = this.access.ops();
        return (access != null)
                ? (cookies) -> new DefaultAsobiOps(this.http.obtain(), access.withCookies(cookies))
                : null;
    }

    private JoinPlan ownPlan() {
        return ConfiguredPlaces.plan("asobi.join", this.properties.join(), false, false);
    }

    private AsobiJson buildJson() {
        return new AsobiJson((builder) -> {
            builder.findAndAddModules().addModules(this.beans.allShared(JacksonModule.class));
            this.beans.allShared(AsobiJsonCustomizer.class).forEach((customizer) -> customizer.customize(builder));
        });
    }

    private ClientEnvironment buildEnvironment() {
        ServerSettings settings = this.settings;
        if (VirtualTime.isIn(this.beans.factory())) {
            return VirtualTime.environment(this.beans.factory(), settings);
        }
        boolean virtualThreads = Threading.VIRTUAL.isActive(this.springEnvironment);
        SystemThreads threads = new SystemThreads(settings.maxThreads(), virtualThreads);
        this.closers.push(threads::close);
        Duration timeout = settings.connection().requestTimeout();
        JdkTransport http = new JdkTransport(timeout, settings.maxReplySize(), settings.tls(), settings.proxies());
        return ClientEnvironment.system(threads, findOrBuildSockets(), http);
    }

    private WebSocketClient findOrBuildSockets() {
        if (this.beans.isDefault() && this.beans.factory().containsBean(SOCKETS)) {
            return this.beans.factory().getBean(SOCKETS, WebSocketClient.class);
        }
        NettyWebSocketClient sockets = sockets();
        this.closers.push(sockets::close);
        return sockets;
    }

    private AsobiHttp buildHttp() {
        ClientEnvironment environment = this.environment.obtain();
        AsobiHttp http = new AsobiHttp(
                this.settings.address(),
                this.json.obtain(),
                this.settings.connection().requestTimeout(),
                environment.http(),
                this.headers,
                ServerRuntime.observations(this.beans),
                new RateLimiter(this.settings.limits().requests(), environment.scheduler()),
                environment.scheduler());
        this.closers.push(http::close);
        return http;
    }

    private ServerRuntime buildRuntime() {
        ClientEnvironment environment = this.environment.obtain();
        Scheduler scheduler = environment.scheduler();
        ServerSettings.Limits limits = this.settings.limits();
        Executor signIns = environment.workers().signIns();
        Duration lifetime = this.settings.tokenLifetime();
        Duration timeout = this.settings.connection().requestTimeout();
        AsobiTokenStore store = this.access.store();
        AsobiHttp http = this.http.obtain();
        AuthContext auth = new AuthContext(
                http,
                this.access.gate(),
                new RateLimiter(limits.logins(), scheduler),
                new RateLimiter(limits.registrations(), scheduler),
                scheduler,
                environment.random(),
                lifetime,
                timeout,
                new SignInExecutor(signIns),
                new GuardedTokenStore(
                        this.settings.address(), store, signIns, scheduler, lifetime, timeout, this.beans.logPrefix()),
                new TokenOwners(http, scheduler, TokenOwners.MAX_CACHED),
                this.beans.logPrefix());
        AsobiJson json = this.json.obtain();
        ConnectionContext connections = new ConnectionContext(
                this.settings.connection(),
                this.headers.around(environment.sockets()),
                json,
                new FrameDecoder(json),
                new RateLimiter(limits.connects(), scheduler),
                scheduler,
                environment.random(),
                environment.workers().dials());
        ServerRuntime runtime =
                new ServerRuntime(this.settings, environment, auth, connections, this.beans, this::publish);
        this.closers.push(runtime::close);
        FrameLogging.follow(runtime, this.beans);
        if (this.properties.exclusive() && !PropertyValues.isLoadRun(this.springEnvironment)) {
            // In virtual time no process is ever slow to answer.
            Duration wait = VirtualTime.isIn(this.beans.factory()) ? Duration.ofNanos(1) : ANSWER_WAIT;
            runtime.ownerships().enable(applicationName(), wait);
        }
        return runtime;
    }

    private boolean hasLockRegistry() {
        String registry = "org.springframework.integration.support.locks.LockRegistry";
        return ClassUtils.isPresent(registry, getClass().getClassLoader())
                && !PropertyValues.isLoadRun(this.springEnvironment)
                && RegistryLocks.isAvailable(this.beans, this.properties.shard());
    }

    private String applicationName() {
        return this.springEnvironment.getProperty("spring.application.name", "");
    }

    private void publish(AsobiStateEvent event) {
        if (this.context != null && this.context.isActive()) {
            this.context.publishEvent(event);
        }
    }

    @Override
    public void close() {
        for (Runnable closer = this.closers.poll(); closer != null; closer = this.closers.poll()) {
            closer.run();
        }
    }

    /** The one implementation of {@link AsobiServer}. It looks its parts up as beans, since the application may have replaced any of them. */
    private final class DefaultAsobiServer implements AsobiServer {

        private final ServerBeans beans = ServerFactory.this.beans;

        private final AtomicBoolean closed = new AtomicBoolean();

        private final Supplier<@Nullable AsobiClient> ownClient;

        DefaultAsobiServer(Supplier<@Nullable AsobiClient> ownClient) {
            this.ownClient = ownClient;
        }

        @Override
        public String url() {
            return ServerFactory.this.settings.address().toString();
        }

        @Override
        public AsobiClient client() {
            return require(
                    this.ownClient.get(),
                    "The service has no client of its own: set asobi.auth, or make one with clients()");
        }

        @Override
        public AsobiClientFactory clients() {
            return this.beans.require(AsobiClientFactory.class);
        }

        @Override
        public AsobiFleets fleets() {
            return this.beans.require(AsobiFleets.class);
        }

        @Override
        public AsobiOps ops() {
            return require(this.beans.own(AsobiOps.class), "There is no ops secret: set asobi.ops.secret");
        }

        @Override
        public void start() {
            Assert.state(!this.closed.get(), () -> this + " has been closed");
            lifecycle().start();
        }

        @Override
        public void close() {
            if (this.closed.compareAndSet(false, true)) {
                lifecycle().stop(true);
                lifecycle().close();
                ServerFactory.this.close();
            }
        }

        private AsobiLifecycle lifecycle() {
            return this.beans.require(AsobiLifecycle.class);
        }

        private <T> T require(@Nullable T part, String whenMissing) {
            Assert.state(part != null, () -> this.beans.localize(whenMissing));
            return part;
        }

        @Override
        public String toString() {
            return "AsobiServer " + url();
        }
    }
}
