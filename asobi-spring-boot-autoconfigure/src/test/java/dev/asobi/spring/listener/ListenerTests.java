package dev.asobi.spring.listener;

import static dev.asobi.spring.client.Clients.result;
import static dev.asobi.spring.client.Clients.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.ModuleEvent;
import dev.asobi.spring.protocol.ScriptMessage;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.world.WorldView;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.aop.framework.autoproxy.BeanNameAutoProxyCreator;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.event.EventListener;

@ExtendWith(OutputCaptureExtension.class)
class ListenerTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    private AsobiClient client;

    private Log log;

    private void start(Class<?> bean, String... properties) {
        this.client = this.clients.ready(List.of(Log.class, bean), properties);
        this.log = this.clients.contextOf(this.client).getBean(Log.class);
    }

    private void push(String type, Object payload) {
        this.server.push(this.client.playerId(), type, payload);
    }

    private void expect(Object... entries) {
        await().untilAsserted(() -> assertThat(this.log.entries).containsExactly(entries));
    }

    @Test
    void parametersComeInAnyOrder() {
        start(AnyOrder.class, "game.event=world.caught, world.missed");
        push("world.caught", Map.of("prey_id", "s1", "unknown", 1, "tags", Map.of()));
        push("world.missed", Map.of("weight", 2));
        push("world.other", Map.of());
        push("match.done", Map.of("a", 1));
        expect(
                List.of("default", new Catch("s1", 0, List.of()), "world.caught", 0),
                List.of("default", new Catch(null, 2, null), "world.missed", 0),
                Map.of("a", 1));
    }

    @Test
    void repliesAreHeardByTheWildcardAloneExceptJoins() {
        start(Replies.class);
        result(this.client.world().list());
        result(this.client.world().create("meadow"));
        await().untilAsserted(() -> assertThat(this.log.entries)
                .startsWith("* session.connected", "* world.list", "* world.joined", "named world.joined"));
    }

    @Test
    void anExtensionEventIsHeardByItsOwnName() {
        start(Extensions.class);
        push("module.event", Map.of("module", "quests", "event", "quests.completed", "data", Map.of("weight", 7)));
        push("module.event", Map.of("module", "quests", "event", "quests.completed"));
        expect("envelope quests.completed", 7, "envelope quests.completed", "no data");
    }

    @Test
    void aScriptMessageIsHeardOnceUnderEitherNameWhicheverTheServerSends() {
        start(Scripts.class);
        Map<String, Object> hello = Map.of("module", "lua", "message", "hello");
        Stream.of("game.message", "module.message", "game.message", "module.message", "module.message", "game.message")
                .forEach((type) -> push(type, hello));
        push("test.end", Map.of());
        await().until(() -> this.log.entries.contains("end"));
        assertThat(this.log.entries.stream().collect(Collectors.groupingBy(Function.identity(), Collectors.counting())))
                .isEqualTo(Map.of("old", 4L, "new", 4L, "both", 4L, "end", 1L));
    }

    @Test
    void aFailingListenerGoesToTheErrorHandlerAndHarmsNoOther() {
        start(Failing.class);
        push("world.caught", Map.of("weight", "heavy"));
        push("world.caught", Map.of("weight", 1));
        expect(
                "world.caught IOException",
                "world.caught payload_mismatch",
                "survivor",
                "world.caught IOException",
                1,
                "survivor");
        await().until(() -> this.clients
                        .meters(this.client)
                        .get("asobi.listener")
                        .tags("topic", "world.caught", "outcome", "error")
                        .timer()
                        .count()
                == 3);
    }

    @Test
    void withoutAHandlerAFailureIsLoggedOnce(CapturedOutput output) {
        start(AnyOrder.class, "game.event=world.caught");
        IntStream.range(0, 5).forEach((i) -> push("world.caught", Map.of("weight", "heavy")));
        push("match.done", Map.of());
        expect(Map.of());
        assertThat(output.getOut()).containsOnlyOnce("could not handle world.caught");
    }

    @Test
    void aLazyProxiedBeanIsMadeAtItsFirstEventAndCalledThroughItsProxy() {
        start(Proxying.class);
        assertThat(this.log.entries).isEmpty();
        Stream.of(1, 1, 2).forEach((weight) -> push("world.caught", Map.of("weight", weight)));
        expect("made", "advised", 1, "advised", 1, "advised", 2);
        assertThat(AopUtils.isAopProxy(this.clients.contextOf(this.client).getBean("lazy")))
                .isTrue();
    }

    @Test
    void aLaneThatFallsBehindShedsTicksButKeepsAnExactViewAndReportsOtherDrops() throws InterruptedException {
        start(Blocking.class, "asobi.lanes.capacity=4", "asobi.join.world=meadow", "asobi.health.max-ack-lag=1h");
        Blocking blocking = this.clients.contextOf(this.client).getBean(Blocking.class);
        push("test.block", Map.of());
        blocking.entered.await();
        IntStream.rangeClosed(1, 6).forEach((i) -> step(this.client, Map.of("x", 300 + i)));
        assertThat(this.client.world().view().self().orElseThrow().x()).isEqualTo(306);
        assertThat(this.clients.count(this.client, "asobi.frames.dropped", "reason", "shed"))
                .isPositive();
        IntStream.range(0, 6).forEach((i) -> push("world.caught", Map.of("weight", i)));
        expect("lane_full", "lane_full");
        blocking.release.countDown();
        expect("lane_full", "lane_full", 0, 1, 2, 3);
    }

    @Test
    void entitiesAppearChangeAndGoButACrossingIsNoDeparture() {
        try (Clients virtual = Clients.inVirtualTime()) {
            AsobiClient other = virtual.ready("asobi.join.world=meadow");
            step(other, Map.of("x", 390));
            Log log = virtual.contextOf(virtual.ready(List.of(Log.class, Entities.class), "asobi.join.world=meadow"))
                    .getBean(Log.class);
            String id = other.playerId();
            Clients.await().until(() -> log.entries.contains("entity.appeared " + id + " 390"));
            step(other, Map.of("x", 500));
            Clients.await().until(() -> log.entries.contains("entity.changed " + id + " 500"));
            result(other.world().leave());
            Clients.await()
                    .untilAsserted(() -> assertThat(log.entries)
                            .filteredOn((entry) -> entry.toString().contains(id))
                            .containsExactly(
                                    "entity.appeared " + id + " 390",
                                    "entity.changed " + id + " 500",
                                    "entity.gone " + id + " 500"));
        }
    }

    @Test
    void stateChangesAreApplicationEventsFromTheFirstConnect() {
        start(States.class, "asobi.join.world=meadow");
        this.clients.cutAndAwaitReturn(this.client);
        expect(
                "CONNECTING false",
                "CONNECTED false",
                "CONNECTED true",
                "RECONNECTING false",
                "CONNECTED false",
                "CONNECTED true");
    }

    @Test
    void aScheduleRunsOnlyWhileReadyAndSkipsBeatsRatherThanPilingUp() {
        start(Clock.class, "asobi.join.world=meadow", "asobi.lanes.capacity=4");
        Clock clock = this.clients.contextOf(this.client).getBean(Clock.class);
        await().until(() -> clock.beats.get() > 3);
        CompletableFuture<Void> hold = new CompletableFuture<>();
        CompletableFuture<Integer> before = new CompletableFuture<>();
        this.client.lane().execute(() -> {
            before.complete(clock.beats.get());
            hold.join();
        });
        result(before);
        step(this.client, Map.of("dx", 1));
        CompletableFuture<Integer> after = CompletableFuture.supplyAsync(clock.beats::get, this.client.lane());
        hold.complete(null);
        assertThat(result(after) - result(before)).isLessThanOrEqualTo(1);
        assertThat(clock.firstPlace).isCompletedWithValue("meadow");
    }

    @ParameterizedTest
    @MethodSource
    void whatCannotWorkFailsAtStartUp(Class<?> bean, String problem) {
        assertThatThrownBy(() -> this.clients.client(List.of(bean)))
                .hasMessageContaining(bean.getName())
                .hasMessageContaining(problem);
    }

    static Stream<Arguments> whatCannotWorkFailsAtStartUp() {
        return Map.of(
                        TwoPayloads.class,
                        "TwoPayloads.on cannot work: it can take one payload",
                        WrongRecord.class,
                        "is a WorldTick, not a WorldAck",
                        BadTopic.class,
                        "'world*' is not a topic",
                        Returning.class,
                        "must return void",
                        UnknownFleet.class,
                        "no fleet 'wolfs'",
                        ScheduledPayload.class,
                        "not java.lang.String",
                        BadPeriod.class,
                        "often",
                        FleetlessBot.class,
                        "no fleet 'ghosts'")
                .entrySet()
                .stream()
                .map((entry) -> Arguments.of(entry.getKey(), entry.getValue()));
    }

    @Test
    void aListenerWithNothingToHearFailsAtStartUp() {
        assertThatThrownBy(() -> this.clients.start(List.of(Log.class, Replies.class)))
                .hasMessageContaining("it has no client: set asobi.auth");
        assertThatThrownBy(() -> this.clients.client(List.of(Log.class, Replies.class), "asobi.socket.enabled=false"))
                .hasMessageContaining("asobi.socket.enabled");
    }

    static class Log {

        final List<Object> entries = new CopyOnWriteArrayList<>();

        void add(Object entry) {
            this.entries.add(entry);
        }
    }

    record Catch(String preyId, int weight, List<String> tags) {}

    record AnyOrder(Log log) {

        @AsobiListener("${game.event}")
        private void caught(AsobiClient client, Catch event, AsobiFrame frame, WorldView world) {
            this.log.add(
                    List.of(client.name(), event, frame.type(), world.entities().size()));
        }

        @AsobiListener("match.*")
        void match(Map<String, Integer> payload) {
            this.log.add(payload);
        }
    }

    record Replies(Log log) {

        @AsobiListener("*")
        void all(AsobiFrame frame) {
            this.log.add("* " + frame.type());
        }

        @AsobiListener({"world.list", "world.joined", "session.*"})
        void named(AsobiFrame frame) {
            this.log.add("named " + frame.type());
        }
    }

    record Extensions(Log log) {

        @AsobiListener("module.event")
        void envelope(ModuleEvent event) {
            this.log.add("envelope " + event.event());
        }

        @AsobiListener("quests.completed")
        void own(@Nullable Catch data) {
            this.log.add((data != null) ? data.weight() : "no data");
        }
    }

    record Scripts(Log log) {

        @AsobiListener("game.message")
        void oldName(ScriptMessage message) {
            this.log.add("old");
        }

        @AsobiListener("module.message")
        void newName(ScriptMessage message) {
            this.log.add("new");
        }

        @AsobiListener({"game.message", "module.*"})
        void both() {
            this.log.add("both");
        }

        @AsobiListener("test.end")
        void end() {
            this.log.add("end");
        }
    }

    record Failing(Log log) implements AsobiErrorHandler {

        @AsobiListener("world.caught")
        void a() throws IOException {
            throw new IOException("no");
        }

        @AsobiListener("world.caught")
        void b(Catch event) {
            this.log.add(event.weight());
        }

        @AsobiListener("world.caught")
        void c() {
            this.log.add("survivor");
        }

        @Override
        public void handle(AsobiClient client, String topic, Throwable failure) {
            this.log.add(topic + " "
                    + ((failure instanceof AsobiException ex)
                            ? ex.code()
                            : failure.getClass().getSimpleName()));
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Proxying {

        @Bean
        @Lazy
        Proxied lazy(Log log) {
            log.add("made");
            return new Proxied(log);
        }

        @Bean
        static BeanNameAutoProxyCreator proxies() {
            BeanNameAutoProxyCreator proxies = new BeanNameAutoProxyCreator();
            proxies.setBeanNames("lazy");
            proxies.setInterceptorNames("advice");
            return proxies;
        }

        @Bean
        MethodInterceptor advice(Log log) {
            return (call) -> {
                log.add("advised");
                return call.proceed();
            };
        }
    }

    static class Proxied {

        private final Log log;

        Proxied(Log log) {
            this.log = log;
        }

        @AsobiListener("world.caught")
        void on(Catch event) {
            this.log.add(event.weight());
        }
    }

    static class Blocking implements AsobiErrorHandler {

        final CountDownLatch entered = new CountDownLatch(1);

        final CountDownLatch release = new CountDownLatch(1);

        @Autowired
        private Log log;

        @AsobiListener("test.block")
        void block() throws InterruptedException {
            this.entered.countDown();
            this.release.await();
        }

        @AsobiListener({"world.tick", "world.ack"})
        void tick() {}

        @AsobiListener("world.caught")
        void caught(Catch event) {
            this.log.add(event.weight());
        }

        @Override
        public void handle(AsobiClient client, String topic, Throwable failure) {
            this.log.add(((AsobiException) failure).code());
        }
    }

    record Entities(Log log) {

        @AsobiListener("entity.*")
        void on(AsobiFrame frame, GameEntity entity) {
            this.log.add(frame.type() + " " + entity.id() + " " + entity.integer("x", -1));
        }
    }

    record States(Log log) {

        @EventListener
        void on(AsobiStateEvent event) {
            this.log.add(event.state() + " " + event.inPlace());
        }
    }

    static class Clock {

        final AtomicInteger beats = new AtomicInteger();

        final CompletableFuture<String> firstPlace = new CompletableFuture<>();

        @AsobiScheduled("${pace:5ms}")
        void beat(AsobiClient client) {
            AsobiPlace place = client.status().place();
            this.firstPlace.complete((place != null) ? place.mode() : "nowhere");
            this.beats.incrementAndGet();
        }
    }

    static class TwoPayloads {
        @AsobiListener("world.tick")
        void on(WorldTick tick, String other) {}
    }

    static class WrongRecord {
        @AsobiListener("world.tick")
        void on(WorldAck ack) {}
    }

    static class BadTopic {
        @AsobiListener("world*")
        void on() {}
    }

    static class Returning {
        @AsobiListener("world.tick")
        String on() {
            return "";
        }
    }

    static class UnknownFleet {
        @AsobiListener(value = "world.tick", fleet = "wolfs")
        void on() {}
    }

    static class ScheduledPayload {
        @AsobiScheduled("1s")
        void on(String payload) {}
    }

    static class BadPeriod {
        @AsobiScheduled("often")
        void on() {}
    }

    @AsobiBot("ghosts")
    static class FleetlessBot {}
}
