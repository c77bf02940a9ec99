package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.autoconfigure.internal.config.InvalidAsobiPropertiesException.check;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.rate;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredAccess;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredCredentials;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredFleets;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredNetwork;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredPlaces;
import dev.asobi.spring.autoconfigure.internal.config.ConfiguredSettings;
import dev.asobi.spring.autoconfigure.internal.config.PropertiesConnectionDetails;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.autoconfigure.internal.diagnostics.FrameLogging;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.ApplicationHooks;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.ClientSpec;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClientFactory;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.connection.internal.ConnectionSettings;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.http.AsobiRequestCustomizer;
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
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientMeters;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.SystemThreads;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.thread.Threading;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.validation.Validator;
import org.springframework.web.socket.client.WebSocketClient;
import tools.jackson.databind.JacksonModule;

/**
 * Builds the parts of one deployment from its properties, and closes them. Each part is built when it is first asked for,
 * so that an application's bean can use one part and be used by another.
 */
public final class ServerAssembly implements AutoCloseable {

    public static final String SOCKETS = "asobiWebSocketClient";

    private final Deque<Runnable> closers = new ConcurrentLinkedDeque<>();

    private final SingletonSupplier<AsobiJson> json = SingletonSupplier.of(this::buildJson);

    private final SingletonSupplier<ClientEnvironment> environment = SingletonSupplier.of(this::buildEnvironment);

    private final SingletonSupplier<AsobiHttp> http = SingletonSupplier.of(this::buildHttp);

    private final SingletonSupplier<AuthContext> auth = SingletonSupplier.of(this::buildAuth);

    private final SingletonSupplier<ServerRuntime> runtime = SingletonSupplier.of(this::buildRuntime);

    private final AsobiProperties properties;

    private final AsobiConnectionDetails details;

    private final ServerBeans beans;

    private final Consumer<AsobiStateEvent> events;

    private final boolean virtualThreads;

    private final ConfiguredSettings settings;

    private final Proxies proxies;

    private final ExtraHeaders headers;

    private volatile boolean builtClient;

    private volatile @Nullable DefaultAsobiFleets builtFleets;

    /**
     * Checks the properties that every client shares.
     *
     * @param beans where to find what the application supplies, such as a token store or a frame tap
     */
    ServerAssembly(
            AsobiProperties properties, ServerBeans beans, Consumer<AsobiStateEvent> events, boolean virtualThreads) {
        this.properties = properties;
        this.details = Objects.requireNonNullElseGet(
                beans.own(AsobiConnectionDetails.class), () -> new PropertiesConnectionDetails(properties));
        this.beans = beans;
        this.events = events;
        this.virtualThreads = virtualThreads;
        this.settings = ConfiguredSettings.of(
                properties, this.details, find(SslBundles.class), beans.each().size());
        this.proxies = ConfiguredNetwork.proxies(properties.proxy(), this.settings.server());
        this.headers = ConfiguredNetwork.headers(
                properties, this.proxies, SingletonSupplier.of(() -> beans.allOwn(AsobiRequestCustomizer.class)));
    }

    public static ServerAssembly in(
            ConfigurableApplicationContext context, AsobiProperties properties, ServerBeans beans) {
        ServerAssembly assembly = new ServerAssembly(
                properties,
                beans,
                (event) -> {
                    if (context.isActive()) {
                        context.publishEvent(event);
                    }
                },
                Threading.VIRTUAL.isActive(context.getEnvironment()));
        EmbeddedTestSupport.checkUrl(context, beans, assembly.details);
        return assembly;
    }

    String localize(String text) {
        return this.beans.localize(text);
    }

    String url() {
        return this.settings.server().toString();
    }

    public AsobiHttp http() {
        return this.http.obtain();
    }

    public ServerRuntime runtime() {
        return this.runtime.obtain();
    }

    public NettyWebSocketClient newSockets() {
        ConnectionSettings connection = this.settings.connection();
        return new NettyWebSocketClient(
                this.settings.tls(), this.proxies, connection.maxFrameSize(), connection.requestTimeout());
    }

    public AsobiClientFactory newClientFactory() {
        return new DefaultAsobiClientFactory(
                runtime(), this.auth.obtain().owners(), this.properties.join().resumeWait());
    }

    public boolean hasCredentials() {
        return hasCredentials(this.properties.auth(), this.beans);
    }

    public static boolean hasCredentials(AsobiProperties.Auth auth, ServerBeans beans) {
        return !ConfiguredCredentials.ways(auth).isEmpty()
                || beans.hasOwn(AsobiCredentialsProvider.class)
                || beans.hasOwn(GuestDeviceStore.class);
    }

    /** Makes the service's own client. */
    public AsobiClient newClient() {
        JoinPlan plan = ownPlan();
        boolean withSocket = this.properties.socket().enabled();
        check(
                withSocket || !ConfiguredPlaces.asksForAnything(plan),
                "asobi.join needs a socket, but asobi.socket.enabled is false",
                "Remove one of them");
        AsobiCredentialsProvider credentials = ConfiguredCredentials.provider(
                this.properties.auth(),
                this.beans.own(AsobiCredentialsProvider.class),
                this.beans.own(GuestDeviceStore.class));
        this.builtClient = true;
        return runtime()
                .create(new ClientSpec(
                        ClientGroup.DEFAULT, runtime().group(ClientGroup.DEFAULT), credentials, plan, withSocket));
    }

    public AsobiFleets newFleets() {
        DefaultAsobiFleets fleets = new DefaultAsobiFleets(
                new ConfiguredFleets(this.properties, this::opsByCookies, this::validators).specs(),
                runtime(),
                SingletonSupplier.of(() -> all(BotRecognizer.class)));
        this.builtFleets = fleets;
        return fleets;
    }

    private @Nullable Function<Cookies, AsobiOps> opsByCookies() {
        OpsAccess access = ConfiguredAccess.ops(this.properties.ops(), this.details, this.beans);
        return (access != null) ? (cookies) -> new DefaultAsobiOps(http(), access.withCookies(cookies)) : null;
    }

    /** Returns the operator plane, or {@code null} if there is no secret for it. */
    @Nullable
    public AsobiOps newOps() {
        OpsAccess access = ConfiguredAccess.ops(this.properties.ops(), this.details, this.beans);
        return (access != null) ? new DefaultAsobiOps(http(), access) : null;
    }

    /** Takes the client and the fleets as the application sees them: ours, decorated, or replaced. */
    public Deployment newDeployment(@Nullable AsobiClient client, AsobiFleets fleets) {
        check(
                client != null || !ConfiguredPlaces.asksForAnything(ownPlan()),
                "asobi.join is for the service's own client, and there is none",
                "Set asobi.auth, or move 'join' under a fleet");
        DefaultAsobiClient managed = (client != null) ? runtime().behind(client) : null;
        check(
                managed != null || client == null || !this.builtClient,
                "The AsobiClient bean hides the service's own client, which would neither connect nor get its listeners",
                "Have the decorator pass lane() or name() on to the client that it wraps");
        return new Deployment(
                managed,
                Objects.<AsobiFleets>requireNonNullElse(this.builtFleets, fleets),
                ConfiguredAccess.hasOps(this.properties.ops(), this.details, this.beans),
                this.settings.server(),
                http());
    }

    /** Makes what starts and stops the clients. It asks {@code closing} whether a stop is for good. */
    public AsobiLifecycle newLifecycle(Deployment deployment, BooleanSupplier closing) {
        Duration timeout = PropertyValues.positive("asobi.startup-timeout", this.properties.startupTimeout());
        StartupWait wait = (this.properties.startup() == AsobiProperties.Startup.AWAIT)
                ? new StartupWait(deployment, this.environment.obtain().scheduler(), timeout)
                : null;
        return new AsobiLifecycle(runtime(), deployment, wait, closing);
    }

    /** Prefers the primary one, since a web application's validator only wraps that. */
    private List<Validator> validators() {
        Validator primary =
                this.beans.factory().getBeanProvider(Validator.class).getIfUnique();
        return (primary != null) ? List.of(primary) : all(Validator.class);
    }

    private JoinPlan ownPlan() {
        return ConfiguredPlaces.plan("asobi.join", this.properties.join());
    }

    private AsobiJson buildJson() {
        return new AsobiJson((builder) -> {
            builder.findAndAddModules().addModules(all(JacksonModule.class));
            all(AsobiJsonCustomizer.class).forEach((customizer) -> customizer.customize(builder));
        });
    }

    private ClientEnvironment buildEnvironment() {
        int maxThreads = PropertyValues.within(
                "asobi.lanes.max-threads", this.properties.lanes().maxThreads(), 1, 100_000);
        if (VirtualTime.isIn(this.beans.factory())) {
            return VirtualTime.environment(this.beans.factory(), this.settings);
        }
        SystemThreads threads = new SystemThreads(maxThreads, this.virtualThreads);
        this.closers.push(threads::close);
        return ClientEnvironment.system(
                threads,
                sockets(),
                new JdkTransport(
                        this.settings.connection().requestTimeout(),
                        this.settings.maxReplySize(),
                        this.settings.tls(),
                        this.proxies));
    }

    private WebSocketClient sockets() {
        if (this.beans.isDefault() && this.beans.factory().containsBean(SOCKETS)) {
            return this.beans.factory().getBean(SOCKETS, WebSocketClient.class);
        }
        NettyWebSocketClient sockets = newSockets();
        this.closers.push(sockets::close);
        return sockets;
    }

    private AsobiHttp buildHttp() {
        ClientEnvironment environment = this.environment.obtain();
        AsobiHttp http = new AsobiHttp(
                this.settings.server(),
                this.json.obtain(),
                this.settings.connection().requestTimeout(),
                environment.http(),
                this.headers,
                observations(),
                pacer("requests", this.properties.limits().requests()),
                environment.scheduler());
        this.closers.push(http::close);
        return http;
    }

    private AuthContext buildAuth() {
        ClientEnvironment environment = this.environment.obtain();
        AsobiProperties.Limits limits = this.properties.limits();
        return new AuthContext(
                this.settings.server(),
                http(),
                ConfiguredAccess.store(this.properties, this.beans),
                ConfiguredAccess.gate(this.properties, this.beans),
                pacer("logins", limits.logins()),
                pacer("registrations", limits.registrations()),
                environment.workers().signIns(),
                environment.scheduler(),
                environment.random(),
                PropertyValues.positive("asobi.token-lifetime", this.properties.tokenLifetime()),
                this.settings.connection().requestTimeout());
    }

    private ServerRuntime buildRuntime() {
        ClientEnvironment environment = this.environment.obtain();
        AsobiProperties.Limits limits = this.properties.limits();
        AuthContext auth = this.auth.obtain();
        AsobiJson json = this.json.obtain();
        ConnectionContext connections = new ConnectionContext(
                this.settings.connection(),
                this.headers.around(environment.sockets()),
                json,
                new FrameDecoder(json),
                pacer("connects", limits.connects()),
                environment.scheduler(),
                environment.random(),
                environment.workers().dials());
        ServerRuntime runtime = new ServerRuntime(
                this.settings.client(), environment, auth, connections, pacer("resyncs", limits.resyncs()), hooks());
        this.closers.push(runtime::close);
        FrameLogging.follow(runtime, this.beans);
        return runtime;
    }

    // The error handler and the taps are looked up when first needed, so that they can themselves depend on a client.
    private ApplicationHooks hooks() {
        SingletonSupplier<Optional<AsobiErrorHandler>> errorHandler =
                SingletonSupplier.of(() -> Optional.ofNullable(find(AsobiErrorHandler.class)));
        boolean tapped =
                BeanFactoryUtils.beanNamesForTypeIncludingAncestors(this.beans.factory(), AsobiFrameTap.class).length
                        > 0;
        return new ApplicationHooks(
                () -> errorHandler.obtain().orElse(null),
                EmbeddedTestSupport.unhandledFailures(this.beans.factory()),
                this.events,
                observers(),
                observations(),
                tapped ? SingletonSupplier.of(() -> all(AsobiFrameTap.class)) : null);
    }

    private ClientMeters.Factory observers() {
        ClientMeters.Source meters = find(ClientMeters.Source.class);
        return (meters != null) ? meters.forServer(this.beans) : (group) -> ClientMeters.OFF;
    }

    private RateLimiter pacer(String limit, double perSecond) {
        return new RateLimiter(
                rate("asobi.limits." + limit, perSecond),
                this.environment.obtain().scheduler());
    }

    private ObservationRegistry observations() {
        return this.beans
                .factory()
                .getBeanProvider(ObservationRegistry.class)
                .getIfUnique(() -> ObservationRegistry.NOOP);
    }

    private <T> @Nullable T find(Class<T> type) {
        return this.beans.shared(type);
    }

    private <T> List<T> all(Class<T> type) {
        return this.beans.allShared(type);
    }

    @Override
    public void close() {
        for (Runnable closer = this.closers.poll(); closer != null; closer = this.closers.poll()) {
            closer.run();
        }
    }
}
