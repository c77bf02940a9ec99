package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.MatchState;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Listeners and schedules that take a routine. */
class ListenerRoutineTests {

    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final Rig rig = new Rig(this.clients);

    private void order(AsobiClient me, String... wares) {
        Stream.of(wares).forEach((ware) -> this.rig.server().push(me.playerId(), "order", new Order(ware)));
    }

    @Test
    void oneListenersCallsKeepTheirOrderAndHoldUpNoOther() {
        order(this.rig.with(new Merchant()).start(), "axe", "bow");
        this.rig.untilNotes(6);
        assertThat(this.rig.notes)
                .containsExactly("fetch axe", "heard axe", "heard bow", "done axe", "fetch bow", "done bow");
    }

    @Test
    void aFailureEndsOnlyItsOwnCallAndIsMeteredOnce() {
        order(this.rig.with(new Merchant()).start(), "nothing", "bow");
        this.rig.until(() -> this.rig.notes.contains("done bow"));
        assertThat(this.rig.failedTopics).containsExactly("order");
        assertThat(this.rig.failures).singleElement().asString().contains("sold out");
        assertThat(this.rig
                        .context()
                        .getBean(MeterRegistry.class)
                        .get("asobi.listener")
                        .tag("topic", "order")
                        .timers())
                .extracting((timer) -> timer.count())
                .containsExactlyInAnyOrder(1L, 3L);
    }

    @Test
    void leavingThePlaceCancelsTheCallsThatCameBeforeAndNoLaterOne() {
        AsobiClient me = this.rig.with(new Merchant()).start("asobi.join.match=arena");
        order(me, "axe", "bow");
        this.rig.untilNotes(3);
        this.rig.notes.clear();

        assertThat(this.rig.timed(() -> {
                    me.match().input(Map.of("finish", true));
                    this.rig.untilNotes(3);
                }))
                .isLessThan(500);
        this.rig.untilNotes(4);
        assertThat(this.rig.notes).containsExactly("done axe", "fetch bow", "done bow", "rested");
    }

    @Test
    void closingCancelsACallOfAClientThatIsInNoPlace() {
        AsobiClient me = this.rig.with(new Merchant()).start();
        order(me, "axe");
        this.rig.untilNotes(2);
        me.close();
        this.rig.pass(0);
        assertThat(this.rig.notes).endsWith("done axe");
    }

    @Test
    void callsPastTheLimitAreReported() {
        AsobiClient me = this.rig.with(new Merchant()).start("asobi.lanes.capacity=4");
        for (int i = 0; i < 6; i++) {
            order(me, "ware " + i);
            this.rig.pass(50);
        }
        this.rig.pass(10_000);
        assertThat(this.rig.notes).contains("done ware 4").doesNotContain("fetch ware 5");
        assertThat(this.rig.failures).singleElement().isInstanceOfSatisfying(AsobiException.class, (failure) -> {
            assertThat(failure.code()).isEqualTo("lane_full");
            assertThat(failure).hasMessageContaining("Merchant.fetch");
        });
    }

    @Test
    void aSlowListenerOfStatesSkipsTheOldest() {
        this.rig.with(new Dawdler()).start("asobi.join.match=arena", "asobi.lanes.capacity=4");
        this.rig.untilNotes(3);
        assertThat((Long) this.rig.notes.get(2)).isGreaterThan(15);
        assertThat(this.rig.failures).isEmpty();
    }

    @Test
    void aScheduleSkipsItsBeatsWhileItWaits() {
        this.rig.with(new Crier()).start();
        this.rig.untilNotes(1);
        assertThat(this.rig.timed(() -> this.rig.untilNotes(2))).isBetween(1190L, 1210L);
    }

    record Order(String ware) {}

    class Merchant {

        private final Rig rig = ListenerRoutineTests.this.rig;

        @AsobiListener("order")
        void fetch(Order order, Routine r) {
            this.rig.note("fetch " + order.ware());
            try {
                r.sleep(SECOND);
                if (order.ware().equals("nothing")) {
                    throw new IllegalStateException("sold out");
                }
            } finally {
                this.rig.note("done " + order.ware());
            }
        }

        @AsobiListener("order")
        void hear(Order order) {
            this.rig.note("heard " + order.ware());
        }

        @AsobiListener("match.finished")
        void rest(Routine r) {
            r.sleep(SECOND);
            this.rig.note("rested");
        }
    }

    class Dawdler {

        @AsobiListener("match.state")
        void ponder(MatchState state, Routine r) {
            ListenerRoutineTests.this.rig.note(state.tick());
            r.sleep(SECOND);
        }
    }

    class Crier {

        @AsobiScheduled("300ms")
        void cry(Routine r) {
            ListenerRoutineTests.this.rig.note("hear ye");
            r.sleep(SECOND);
        }
    }
}
