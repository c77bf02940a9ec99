package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.mockito.Mockito.mock;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Routines that are started from outside a client's lane. */
class AsobiRoutinesTests {

    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final Rig rig = new Rig(this.clients).with((Locomotion) (self, x, y) -> {
        double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
        return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
    });

    private AsobiClient me;

    private AsobiRoutines routines;

    private void start(String... properties) {
        this.me = this.rig.start(properties);
        this.routines = this.rig.context().getBean(AsobiRoutines.class);
    }

    private CompletableFuture<Void> run(Consumer<Routine> steps) {
        return this.routines.runWithoutResult(this.me, steps);
    }

    private void doze(Routine r) {
        try {
            r.sleep(SECOND);
            this.rig.note("rested");
        } finally {
            this.rig.note("ended");
        }
    }

    @Test
    void theWorkOfACallCanThinkAndThenWalkItsBot() {
        start("asobi.join.world=meadow");
        this.rig.until(() -> this.me.world().view().self().isPresent());
        CompletableFuture<Boolean> arrived = this.routines.run(
                this.me,
                (outer) -> outer.call(() -> {
                    this.rig.server().sleep(SECOND);
                    this.rig.note("thought");
                    return this.routines.run(this.me, (r) -> r.moveTo(80, 40)).join();
                }));
        assertThat(this.rig.timed(run((r) -> r.sleep(Duration.ofMillis(900)))::join))
                .isEqualTo(900);
        assertThat(this.rig.notes).isEmpty();
        assertThat(arrived.join()).isTrue();
        assertThat(this.me.world().view().self().orElseThrow().x()).isBetween(79.0, 81.0);
    }

    @Test
    void aFailureGoesToTheFutureAlone() {
        start();
        assertThatException()
                .isThrownBy(run((r) -> r.sleep(Duration.parse("soon")))::join)
                .withMessageContaining("cannot be parsed");
        assertThat(this.rig.failures).isEmpty();
    }

    @Test
    void cancellingTheFutureCancelsTheRoutine() {
        start();
        run(this::doze).cancel(false);
        CompletableFuture<Void> dozing = run(this::doze);
        this.rig.pass(10);
        dozing.cancel(false);
        this.rig.pass(10);
        assertThat(this.rig.notes).containsExactly("ended");
    }

    @Test
    void leavingThePlaceCancelsTheFuture() {
        start("asobi.join.world=meadow");
        CompletableFuture<Void> dozing = run(this::doze);
        this.rig.pass(10);
        this.me.world().leave();
        this.rig.pass(100);
        assertThat(dozing).isCancelled();
        assertThat(this.rig.notes).containsExactly("ended");
    }

    @Test
    void cancellingACallCancelsWhatItsWorkStarted() {
        start();
        CompletableFuture<Void> outer = run((r) -> r.call(() -> run(this::doze).join()));
        this.rig.pass(10);
        outer.cancel(false);
        this.rig.pass(10);
        assertThat(this.rig.notes).containsExactly("ended");
    }

    @Test
    void aShutdownWaitsForItAndAClosedClientRunsNone() {
        start();
        CompletableFuture<Void> dozing = run(this::doze);
        this.rig.context().close();
        assertThat(dozing).isCompleted();
        CompletableFuture<Void> late = run(this::doze);
        this.rig.pass(10);
        assertThat(late).isCancelled();
        assertThat(this.rig.notes).containsExactly("rested", "ended");
    }

    @Test
    void itRefusesOneTooManyAndAStandIn() {
        start("asobi.lanes.capacity=2");
        run(this::doze);
        CompletableFuture<Void> second = run(this::doze);
        assertThatException().isThrownBy(run(this::doze)::join).withMessageContaining("2 unfinished routines");
        second.join();
        assertThat(this.routines.run(this.me, (r) -> 7).join()).isEqualTo(7);
        assertThatIllegalArgumentException().isThrownBy(() -> this.routines.run(mock(AsobiClient.class), (r) -> 7));
    }
}
