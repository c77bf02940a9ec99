package dev.asobi.spring.client;

import static dev.asobi.spring.support.TestDefaults.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiActuatorAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.TestDefaults;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.ApplicationContextFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.PropertyPlaceholderAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.StringUtils;

/** An embedded server and the real applications that a test starts against it, all closed after the test. */
public final class Clients implements AfterEachCallback, AutoCloseable {

    public static final String PASSWORD = "correct-horse-battery";

    /** In real time, each start would otherwise wait for an older process to answer, and for a world to resume its player. */
    private static final String[] SHORT_WAITS = {"asobi.exclusive=false", "asobi.join.resume-wait=50ms"};

    private static final AtomicInteger NAMES = new AtomicInteger();

    /** The server of the test that runs on this thread, so that the static waits can move its time. */
    private static final ThreadLocal<EmbeddedAsobiServer> CURRENT = new ThreadLocal<>();

    private final Deque<ConfigurableApplicationContext> started = new ArrayDeque<>();

    private final UnaryOperator<EmbeddedAsobiServer.Builder> settings;

    private final Map<AsobiClient, ConfigurableApplicationContext> contexts = new HashMap<>();

    private @Nullable EmbeddedAsobiServer server;

    /** Keeps the limits of each socket and player, and lifts those of the address. */
    public Clients() {
        this((builder) -> builder.addressLimits(false));
    }

    public Clients(UnaryOperator<EmbeddedAsobiServer.Builder> settings) {
        this.settings = settings;
    }

    /** Runs the server and the applications in virtual time, where a test waits with {@code server().advanceUntil}. */
    public static Clients inVirtualTime(UnaryOperator<EmbeddedAsobiServer.Builder> settings) {
        return new Clients((builder) -> settings.apply(builder.virtualTime(true).addressLimits(false)));
    }

    public static Clients inVirtualTime() {
        return inVirtualTime(UnaryOperator.identity());
    }

    public EmbeddedAsobiServer server() {
        if (this.server == null) {
            this.server = this.settings.apply(EmbeddedAsobiServer.builder()).start();
            CURRENT.set(this.server);
        }
        return this.server;
    }

    /** Starts an application that has no limits for its address, and reconnects quickly. */
    public ConfigurableApplicationContext start(List<Class<?>> beans, String... properties) {
        return start((context) -> {}, beans, properties);
    }

    public ConfigurableApplicationContext start(
            ApplicationContextInitializer<GenericApplicationContext> initializer,
            List<Class<?>> beans,
            String... properties) {
        ConfigurableApplicationContext context = application(Application.class)
                .sources(beans.toArray(Class<?>[]::new))
                .initializers(initializer, this::shareTime)
                .properties(
                        "asobi.url=" + server().url(),
                        "asobi.limits.connects=0",
                        "asobi.limits.logins=0",
                        "asobi.limits.registrations=0",
                        "asobi.reconnect.initial-delay=20ms",
                        "asobi.reconnect.max-delay=200ms")
                .properties(server().isVirtualTime() ? new String[0] : SHORT_WAITS)
                .properties(properties)
                .run();
        this.started.push(context);
        return context;
    }

    /** Starts an application whose beans are the test's own objects. */
    public ConfigurableApplicationContext startWith(List<?> beans, String... properties) {
        return start(
                (context) -> beans.forEach(
                        (bean) -> context.getBeanFactory().registerSingleton("bean" + beans.indexOf(bean), bean)),
                List.of(),
                properties);
    }

    /** Returns a builder for an application that starts quickly and keeps every default, for a test that has its own server. */
    public static SpringApplicationBuilder application(Class<?> source) {
        return new SpringApplicationBuilder(source)
                .web(WebApplicationType.NONE)
                .contextFactory(ApplicationContextFactory.of(CachingContext::new))
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties("spring.config.location=");
    }

    private void shareTime(ConfigurableApplicationContext context) {
        if (server().isVirtualTime()) {
            server().clientBeans().forEach(context.getBeanFactory()::registerSingleton);
        }
    }

    /** Starts an application whose own client is a new player, without waiting for it. */
    public AsobiClient client(List<Class<?>> beans, String... properties) {
        ConfigurableApplicationContext context =
                start(beans, StringUtils.concatenateStringArrays(newPlayer(), properties));
        AsobiClient client = context.getBean(AsobiClient.class);
        this.contexts.put(client, context);
        return client;
    }

    public AsobiClient ready(List<Class<?>> beans, String... properties) {
        return awaitReady(client(beans, properties));
    }

    public AsobiClient ready(String... properties) {
        return ready(List.of(), properties);
    }

    public static String[] newPlayer() {
        return new String[] {
            "asobi.auth.username=player" + NAMES.incrementAndGet(),
            "asobi.auth.password=" + PASSWORD,
            "asobi.auth.register=true"
        };
    }

    public ConfigurableApplicationContext contextOf(AsobiClient client) {
        return this.contexts.get(client);
    }

    public MeterRegistry meters(AsobiClient client) {
        return contextOf(client).getBean(MeterRegistry.class);
    }

    /** Sums the counters of a name that have the tags. */
    public double count(AsobiClient client, String name, String... tags) {
        return meters(client).find(name).tags(tags).counters().stream()
                .mapToDouble(Counter::count)
                .sum();
    }

    /** Passes some seconds of virtual time. */
    public void pass(double seconds) {
        server().advance(Duration.ofMillis((long) (seconds * 1000)));
    }

    /** Waits for a condition for at most some seconds, of whichever time the server keeps. */
    public void within(int seconds, BooleanSupplier condition) {
        server().advanceUntil(condition, Duration.ofSeconds(seconds));
    }

    /** Cuts a client's socket, and waits until it is ready on another. */
    public void cutAndAwaitReturn(AsobiClient client) {
        server().advanceUntil(returned(client, () -> server().faults().cut(client.playerId())), PATIENCE);
    }

    /** Waits as Awaitility does, and in virtual time moves the clock between two looks, for as long as it would wait. */
    public static ConditionFactory await() {
        EmbeddedAsobiServer server = CURRENT.get();
        if (server == null || !server.isVirtualTime()) {
            return Awaitility.await().atMost(PATIENCE).pollInterval(TestDefaults.POLL_INTERVAL);
        }
        Instant end = server.clock().instant().plus(PATIENCE);
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofNanos(1))
                .conditionEvaluationListener((look) -> {
                    if (!look.isSatisfied()) {
                        assertThat(server.clock().instant())
                                .as(look.getDescription())
                                .isBefore(end);
                        server.advance(Duration.ofMillis(25));
                    }
                });
    }

    public static void awaitReturn(AsobiClient client, Runnable fault) {
        await().until(returned(client, fault)::getAsBoolean);
    }

    /** Inflicts a fault, and returns the condition that the client has lost its place and got it back. */
    public static BooleanSupplier returned(AsobiClient client, Runnable fault) {
        List<AsobiStateEvent> events = heard(client, "client.state", AsobiStateEvent.class);
        fault.run();
        return () -> events.stream().anyMatch((event) -> !event.inPlace())
                && events.get(events.size() - 1).inPlace();
    }

    public static AsobiClient awaitReady(AsobiClient client) {
        await().untilAsserted(() -> assertThat(client.status().problem()).isNull());
        return client;
    }

    /** Walks, and waits for the ack. */
    public static void step(AsobiClient client, Map<String, ?> input) {
        assertThat(client.world().input(input)).isPresent();
        await().until(() -> client.status().pendingInputs() == 0
                && client.world().view().self().isPresent());
    }

    public static <T> List<T> heard(AsobiClient client, String topic, Class<T> type) {
        List<T> heard = new CopyOnWriteArrayList<>();
        client.on(topic, type, heard::add);
        return heard;
    }

    public static <T> T result(CompletableFuture<T> future) {
        return future.copy().orTimeout(30, TimeUnit.SECONDS).join();
    }

    public static AsobiException failure(CompletableFuture<?> future) {
        Throwable failure = result(future.handle((value, ex) -> ex));
        assertThat(failure).isInstanceOf(AsobiException.class);
        return (AsobiException) failure;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        close();
    }

    @Override
    public void close() {
        CURRENT.remove();
        while (!this.started.isEmpty()) {
            this.started.pop().close();
        }
        if (this.server != null) {
            this.server.close();
        }
    }

    /** Keeps Spring's caches of annotations and types, which each of the hundreds of starts would otherwise fill again. */
    private static final class CachingContext extends AnnotationConfigApplicationContext {

        @Override
        protected void resetCommonCaches() {}
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration({
        AsobiAutoConfiguration.class,
        AsobiActuatorAutoConfiguration.class,
        PropertyPlaceholderAutoConfiguration.class,
        SslAutoConfiguration.class
    })
    static class Application {

        @Bean
        MeterRegistry meterRegistry() {
            return new SimpleMeterRegistry();
        }

        @Bean
        ObservationRegistry observationRegistry(MeterRegistry meters) {
            ObservationRegistry registry = ObservationRegistry.create();
            registry.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
            return registry;
        }
    }
}
