package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Walking in {@code meadow}, where all spawn at (300, 300), and in matches. */
class WalkingTests {

    private static final String IN_WORLD = "asobi.join.world=meadow";

    private static final Locomotion STRIDES = (self, x, y) -> Step.toward(self, x, y, 5);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    private final Rig rig = new Rig(this.clients);

    private List<Step> stepsOf(AsobiClient me) {
        return this.rig.server().traffic().frames(me.playerId(), "world.input").stream()
                .map((frame) -> new Step(
                        frame.payload().path("dx").asDouble(),
                        frame.payload().path("dy").asDouble()))
                .toList();
    }

    private static GameEntity self(AsobiClient me) {
        return me.world().view().self().orElseThrow();
    }

    /** The walk crosses a border, and would take 3.1 s with no delay at all. */
    @ParameterizedTest
    @CsvSource({"false, 1, 4200", "false, 200, 6500", "true, 1, 3500", "true, 200, 3900"})
    void arrivesWithNoStepBack(boolean predicts, int networkDelay, long mostMillis) {
        this.rig.server().faults().delayNetwork(Duration.ofMillis(networkDelay));
        this.rig.with(STRIDES).routine((r, me) -> {
            if (predicts) {
                me.world().predict(Step.class, (self, step) -> self.with("x", self.x() + step.dx()));
            }
            this.rig.note(this.rig.timed(() -> this.rig.note(r.moveTo(453, 300))));
            this.rig.note(r.view().self().orElseThrow().x());
        });
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.untilNotes(3);
        this.rig.pass(1000);

        assertThat(this.rig.notes.get(0)).isEqualTo(true);
        assertThat((Long) this.rig.notes.get(1)).isLessThan(mostMillis);
        assertThat((Double) this.rig.notes.get(2)).isCloseTo(453, within(0.01)).isEqualTo(self(me).x());
        assertThat(stepsOf(me)).hasSize(31).allMatch((step) -> step.dx() > 0);
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void givesUpAtAWallThoughItsPredictionGoesThrough(boolean predicts) {
        Locomotion walled = (self, x, y) -> new Step(0, 0);
        this.rig.with(walled).routine((r, me) -> {
            if (predicts) {
                me.world().predict(Step.class, (self, step) -> self.with("x", 310));
            }
            this.rig.note(this.rig.timed(() -> this.rig.note(r.moveTo(310, 300))));
        });
        this.rig.start(IN_WORLD);
        this.rig.untilNotes(2);
        assertThat(this.rig.notes).containsExactly(false, 3000L);
    }

    @Test
    void followsUntilNearOrTheTimeIsUpOrTheTargetIsGone() {
        Puppet hero = this.rig.server().puppet("hero").enterWorld("meadow").input(Map.of("x", 380, "y", 300));
        Duration minute = Duration.ofMinutes(1);
        this.rig.pass(500);
        this.rig.with(STRIDES).routine((r, me) -> {
            r.until((view) -> view.get(hero.id()).isPresent());
            this.rig.note(r.follow(hero.id(), 20, Duration.ofMillis(500)));
            this.rig.note(r.follow(hero.id(), 20, minute));
            r.until((view) -> view.get(hero.id()).orElseThrow().y() > 400);
            this.rig.note(r.follow(hero.id(), 20, minute));
            this.rig.note(r.follow("nobody", 20, minute));
        });
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.untilNotes(2);
        assertThat(self(me).x()).isBetween(360.0, 380.0);

        hero.input(Map.of("y", 590));
        this.rig.pass(1000);
        hero.leave();
        this.rig.until(() -> me.world().view().get(hero.id()).isEmpty());
        assertThat(this.rig.timed(() -> this.rig.untilNotes(3))).isBetween(900L, 1100L);
        this.rig.untilNotes(4);
        assertThat(this.rig.notes).containsExactly(false, true, false, false);
    }

    @Test
    void keepsAfterATargetThatIsFaster() {
        Puppet hare = this.rig.server().puppet("hare").enterWorld("meadow").input(Map.of("x", 330));
        Locomotion plod = (self, x, y) -> Step.toward(self, x, y, 1);
        this.rig.with(plod).routine((r, me) -> {
            r.until((view) -> view.get(hare.id()).isPresent());
            this.rig.note(this.rig.timed(() -> r.follow(hare.id(), 5, Duration.ofSeconds(6))));
        });
        this.rig.start(IN_WORLD);
        for (int i = 0; i < 70; i++) {
            hare.input(new Step(2, 0));
            this.rig.pass(100);
        }
        assertThat(this.rig.notes).containsExactly(6000L);
    }

    @Test
    void keepsWithinHalfOfTheFrameLimit() {
        Locomotion hasty = new Locomotion() {
            @Override
            public Object step(GameEntity self, double x, double y) {
                return Step.toward(self, x, y, 0.5);
            }

            @Override
            public Duration interval() {
                return Duration.ofMillis(1);
            }
        };
        AsobiClient me =
                this.rig.with(hasty).routine((r, self) -> r.moveTo(900, 300)).start(IN_WORLD);
        this.rig.pass(2000);
        int before = stepsOf(me).size();
        this.rig.pass(2200);
        assertThat(stepsOf(me).size() - before).isBetween(57, 59);
    }

    @Test
    void aNewerWalkGoesFirstAndTheOlderThenGoesOn() {
        this.rig.with(STRIDES).with(new Summoned()).routine((r, me) -> this.rig.note("east " + r.moveTo(400, 300)));
        AsobiClient me = this.rig.start(IN_WORLD);
        this.rig.pass(1000);
        this.rig.server().push(me.playerId(), "summons", Map.of());
        this.rig.untilNotes(2);
        assertThat(this.rig.notes).containsExactly("west true", "east true");
    }

    @Test
    void aPlayerThatCoastsIsStoppedWhenItsWalkEndsOrIsInterrupted() {
        Locomotion steering = new Locomotion() {
            @Override
            public Object step(GameEntity self, double x, double y) {
                Step heading = Step.toward(self, x, y, 1);
                return Map.of("move_x", heading.dx(), "move_y", heading.dy());
            }

            @Override
            public Object stop(GameEntity self) {
                return Map.of("move_x", 0, "move_y", 0);
            }
        };
        List<GameEntity> rests = new ArrayList<>();
        this.rig.with(steering).routine((r, me) -> {
            Runnable rest = () -> {
                r.sleep(Duration.ofSeconds(3));
                rests.add(r.view().self().orElseThrow());
            };
            this.rig.note(r.moveTo(400, 300));
            rest.run();
            this.rig.note(r.unless((view) -> view.self().orElseThrow().x() > 450, () -> r.moveTo(700, 300)));
            rest.run();
        });
        this.rig.server().puppet("rival").queue("demo");
        this.rig.start("asobi.join.queue=demo");
        this.rig.until(() -> rests.size() == 2);

        assertThat(this.rig.notes).containsExactly(true, false);
        assertThat(Math.hypot(rests.get(0).x() - 400, rests.get(0).y() - 300)).isLessThanOrEqualTo(8);
        assertThat(rests.get(1).x()).isBetween(450.0, 462.0);
    }

    @Test
    void stepsInAMatchThoughItHasNoAcks() {
        Locomotion sideways =
                (self, x, y) -> Map.of("move_x", Step.toward(self, x, 0, 5).dx());
        this.rig.with(sideways).routine((r, me) -> this.rig.note(r.moveTo(42, 0)));
        AsobiClient me = this.rig.start("asobi.join.match=arena");
        this.rig.untilNotes(1);
        this.rig.pass(1000);
        assertThat(this.rig.notes).containsExactly(true);
        assertThat(me.match()
                        .state()
                        .orElseThrow()
                        .get(me.playerId())
                        .orElseThrow()
                        .x())
                .isCloseTo(42, within(0.01));
    }

    @ParameterizedTest
    @CsvSource({"0, need a Locomotion bean", "2, 'Cannot choose among the Locomotion beans [bean1, bean2]'"})
    void saysWhatIsWrongWithTheLocomotionBeans(int beans, String message) {
        for (int i = 0; i < beans; i++) {
            int length = i + 1;
            this.rig.with((Locomotion) (self, x, y) -> Step.toward(self, x, y, length));
        }
        this.rig.routine((r, me) -> r.moveTo(0, 0)).start(IN_WORLD);
        this.rig.until(() -> !this.rig.failures.isEmpty());
        assertThat(this.rig.failures.get(0)).hasMessageContaining(message);
    }

    record Step(double dx, double dy) {

        static Step toward(GameEntity self, double x, double y, double longest) {
            double scale = Math.min(1, longest / Math.hypot(x - self.x(), y - self.y()));
            return new Step((x - self.x()) * scale, (y - self.y()) * scale);
        }
    }

    class Summoned {

        @AsobiListener("summons")
        void come(Routine r) {
            WalkingTests.this.rig.note("west " + r.moveTo(100, 300));
        }
    }
}
