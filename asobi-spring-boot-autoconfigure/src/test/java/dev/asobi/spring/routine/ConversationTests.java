package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.Assert;
import reactor.core.publisher.Mono;

/** Listeners whose calls keep their order for each sender or key. */
class ConversationTests {

    private static final Duration THINKING = Duration.ofMillis(1500);

    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final Rig rig = new Rig(this.clients);

    private String bot;

    private AsobiClient start(Object listener, String... properties) {
        AsobiClient me = this.rig.with(listener).start(properties);
        this.bot = me.playerId();
        return me;
    }

    private Puppet says(String name, String... texts) {
        Puppet player = this.rig.server().puppet(name);
        List.of(texts).forEach((text) -> player.direct(this.bot, text));
        this.rig.pass(10);
        return player;
    }

    private void note(Object note) {
        this.rig.note(note);
    }

    @Test
    void anAnswerGoesToItsSendersConversationAndStartsNoOther() {
        start(new Trader());
        says("ada", "axes");
        says("bob", "bows", "2");
        says("ada", "3");
        this.rig.pass(120_000);
        assertThat(this.rig.notes).containsExactly("2 bows", "3 axes");
    }

    @Test
    void sendersDoNotWaitForEachOtherAndEachKeepsItsOrder() {
        start(new Thinker());
        IntStream.range(0, 6).forEach((i) -> says("buyer" + i, "first", "second"));
        assertThat(this.rig.timed(() -> this.rig.untilNotes(6))).isLessThanOrEqualTo(1500);
        assertThat(this.rig.notes).containsOnly("first");
        assertThat(this.rig.timed(() -> this.rig.untilNotes(12))).isLessThanOrEqualTo(1510);
    }

    @Test
    void aFloodCostsOnlyItsSender() {
        start(new Thinker(), "asobi.lanes.capacity=32");
        IntStream.range(0, 40).forEach((i) -> says("mallory", "spam"));
        says("ada", "first", "second");
        assertThat(this.rig.timed(() -> this.rig.until(() -> this.rig.notes.contains("second"))))
                .isLessThanOrEqualTo(3000);
        this.rig.pass(120_000);
        assertThat(this.rig.notes).filteredOn("spam"::equals).hasSize(3);
        assertThat(this.rig.failures).hasSize(37).allSatisfy((failure) -> {
            assertThat(((AsobiException) failure).code()).isEqualTo("lane_full");
            assertThat(failure).hasMessageContainingAll("Thinker.think", "2 events", "asobi.lanes.capacity");
        });
    }

    @Test
    void aBotDoesNotConverseWithItself() {
        AsobiClient me = start(new Parrot(), "asobi.join.world=meadow", "asobi.join.channels=world:{id}");
        Puppet ada = this.rig.server().puppet("ada").enterWorld("meadow");
        String channel = "world:" + ada.worldId().orElseThrow();
        ada.joinChannel(channel).say(channel, "hello");
        this.rig.pass(1000);
        ada.say(channel, "bye");
        this.rig.pass(1000);
        assertThat(this.rig.notes).containsExactly("hello, then bye");
        assertThat(ada.received("chat.message"))
                .filteredOn((message) -> message.path("sender_id").asString().equals(me.playerId()))
                .hasSize(1);
    }

    @Test
    void conversationsPastTheLimitAreReported() {
        start(new Thinker(), "asobi.lanes.capacity=4");
        IntStream.range(0, 5).forEach((i) -> says("buyer" + i, "hello " + i));
        this.rig.pass(2000);
        says("late", "again");
        this.rig.pass(2000);
        assertThat(this.rig.notes).containsExactly("hello 0", "hello 1", "hello 2", "hello 3", "again");
        assertThat(this.rig.failures).singleElement().asString().contains("4 open conversations");
    }

    @Test
    void aFilterLeavesTheOtherEventsToTheListenerAndAnAnswerNeedNotMeetTheCondition() {
        start(new Picky());
        says("bob", "7");
        says("ada", "buy axes", "hello", "buy bows", "3");
        says("ada", "2");
        this.rig.pass(120_000);
        assertThat(this.rig.notes).containsExactly("buy axes 3", "buy bows 2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"routine", "future", "mono"})
    void aKeyOrdersAnyTopic(String topic) {
        start(new Keyed());
        for (Trade trade : List.of(new Trade("ada", 0), new Trade("ada", 3), new Trade("ada", 1), new Trade(null, 2))) {
            this.rig.server().push(this.bot, topic, trade);
        }
        assertThat(this.rig.timed(() -> this.rig.untilNotes(3))).isBetween(4000L, 4020L);
        assertThat(this.rig.notes).containsExactly(2, 3, 1);
        assertThat(this.rig.failures).singleElement().asString().contains("no gold");
    }

    @Test
    void aKeyThatCouldNotWorkFailsStartUp() {
        assertThatException()
                .isThrownBy(() -> start(new Object() {
                    @AsobiListener(value = "trade", key = "#payload")
                    void trade() {}
                }))
                .withMessageContaining("its key would do nothing");
        assertThatException()
                .isThrownBy(() -> new Rig(this.clients)
                        .with(new Object() {
                            @AsobiListener(value = "trade", key = "#buyer")
                            void trade(Routine r) {}
                        })
                        .start())
                .withMessageContaining("its key has no variable #buyer");
    }

    @Test
    void outsideAConversationAFilterMissesNoEventOfABurstAndUsesNoneUp() {
        AsobiClient me = start(new Keyed());
        CompletableFuture<Optional<Trade>> large = this.rig
                .context()
                .getBean(AsobiRoutines.class)
                .run(me, (r) -> r.next("future", Trade.class, (trade) -> trade.gold() > 2, PATIENCE));
        this.rig.pass(10);
        IntStream.rangeClosed(1, 4)
                .forEach((gold) -> this.rig.server().push(this.bot, "future", new Trade("ada", gold)));
        assertThat(large.join()).contains(new Trade("ada", 3));
        this.rig.untilNotes(4);
    }

    @Test
    void aShutdownOpensNoConversationAndLetsTheOpenOnesHearTheirAnswers() {
        AsobiClient me = start(new Trader());
        Puppet ada = says("ada", "axes");
        Puppet bob = says("bob");
        later(me, Duration.ofMillis(500), () -> bob.direct(this.bot, "bows"));
        later(me, Duration.ofSeconds(1), () -> ada.direct(this.bot, "3"));
        assertThat(this.rig.timed(this.rig.context()::close)).isBetween(1000L, 1200L);
        assertThat(this.rig.notes).containsExactly("3 axes");
        assertThat(bob.received("dm.message")).isEmpty();
        assertThat(this.rig.failures).isEmpty();
    }

    @Test
    void whatAShutdownHasNoTimeForIsReported() {
        start(new Thinker());
        for (String name : List.of("ada", "bob")) {
            IntStream.range(0, 30).forEach((i) -> says(name, "hello"));
        }
        this.rig.context().close();
        assertThat(this.rig.notes).hasSize(2);
        assertThat(this.rig.failures)
                .hasSize(58)
                .allMatch((failure) -> ((AsobiException) failure).code().equals("shutdown"));
    }

    @Test
    void afterAHandoverOnlyTheNewProcessHearsAnAnswer() {
        String[] service = {"asobi.exclusive=true", "asobi.auth.username=service"};
        AsobiClient old = start(new Trader(), service);
        says("ada", "axes");
        Rig next = new Rig(this.clients).with(new Thinker());
        assertThat(this.rig.timed(() -> next.start(service))).isLessThan(30_000);
        says("ada", "3");
        this.rig.pass(2000);
        assertThat(this.rig.notes).containsExactly("no axes", "3");
        assertThatException()
                .isThrownBy(this.rig.context().getBean(AsobiRoutines.class).run(old, Routine::view)::join)
                .withMessageContaining("does not act");
    }

    @Test
    void aHandoverCancelsAConversationThatKeepsWaiting() {
        String[] service = {"asobi.exclusive=true", "asobi.auth.username=service"};
        start(
                new Object() {
                    @AsobiListener("dm.message")
                    void listen(Routine r) {
                        try {
                            while (true) {
                                note(r.next("dm.message", DirectMessage.class, PATIENCE)
                                        .isPresent());
                            }
                        } finally {
                            note("cancelled");
                        }
                    }
                },
                service);
        says("ada", "hello");
        new Rig(this.clients).start(service);
        this.rig.pass(1000);
        assertThat(this.rig.notes).containsExactly(false, "cancelled");
    }

    @Test
    void aConversationThatFinishesAfterAHandoverCanStillStartRoutines() {
        String[] service = {"asobi.exclusive=true", "asobi.auth.username=service"};
        start(
                new Object() {
                    @AsobiListener("dm.message")
                    void listen(Routine r, AsobiClient me) {
                        AsobiRoutines routines =
                                ConversationTests.this.rig.context().getBean(AsobiRoutines.class);
                        r.until(() -> me.status().standby());
                        note(r.await(routines.run(me, (inner) -> "awaited")));
                        note(r.call(() -> routines.run(me, (inner) -> "called").join()));
                    }
                },
                service);
        says("ada", "hello");
        new Rig(this.clients).start(service);
        this.rig.pass(2000);
        assertThat(this.rig.notes).containsExactly("awaited", "called");
    }

    private static void later(AsobiClient me, Duration delay, Runnable task) {
        ((DefaultAsobiClient) me).environment().scheduler().schedule(task, delay);
    }

    record Trade(@Nullable String buyerId, int gold) {}

    class Keyed {

        @AsobiListener(value = "routine", key = "#trade.buyerId")
        void routine(Trade trade, Routine r, AsobiClient me) {
            r.await(future(trade, me));
        }

        @AsobiListener(value = "mono", key = "#trade.buyerId")
        Mono<?> mono(Trade trade, AsobiClient me) {
            return Mono.fromFuture(() -> future(trade, me));
        }

        @AsobiListener(value = "future", key = "#trade.buyerId")
        CompletableFuture<?> future(Trade trade, AsobiClient me) {
            Assert.isTrue(trade.gold() > 0, "no gold");
            CompletableFuture<Integer> paid = new CompletableFuture<>();
            later(me, Duration.ofSeconds(trade.gold()), () -> paid.complete(trade.gold()));
            return paid.thenAccept(ConversationTests.this::note);
        }
    }

    class Picky {

        @AsobiListener(value = "dm.message", condition = "#first.content.startsWith('buy')")
        void trade(DirectMessage first, Routine r) {
            r.sleep(THINKING);
            r.next(
                            "dm.message",
                            DirectMessage.class,
                            (answer) -> answer.content().matches("[0-9]+"),
                            PATIENCE)
                    .ifPresent((answer) -> note(first.content() + " " + answer.content()));
        }
    }

    class Trader {

        @AsobiListener("dm.message")
        void trade(DirectMessage first, Routine r, AsobiClient me) {
            r.await(me.chat().direct(first.senderId(), "How many?"));
            note(r.next("dm.message", DirectMessage.class, PATIENCE)
                            .map(DirectMessage::content)
                            .orElse("no")
                    + " " + first.content());
        }
    }

    class Thinker {

        @AsobiListener("dm.message")
        void think(DirectMessage message, Routine r) {
            r.sleep(THINKING);
            note(message.content());
        }
    }

    class Parrot {

        @AsobiListener("chat.message")
        void repeat(ChatMessage first, Routine r, AsobiClient me) {
            me.chat().send(first.channelId(), "Go on");
            note(first.content() + ", then "
                    + r.next("chat.message", ChatMessage.class).content());
        }
    }
}
