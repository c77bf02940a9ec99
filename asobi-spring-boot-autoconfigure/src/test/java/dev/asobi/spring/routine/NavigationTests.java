package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.internal.WalkReport;
import dev.asobi.spring.test.Puppet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of walking, in the games of {@link Town}, where all spawn at (30, 30). */
class NavigationTests {

    private static final String IN_FIELD = "asobi.join.world=field";

    private static final String IN_TOWN = "asobi.join.world=town";

    private static final Duration MINUTE = Duration.ofMinutes(1);

    private static final Locomotion STEPS = new Town.Steps(0);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((server) -> server.game(Town.GAME));

    private final Rig rig = new Rig(this.clients);

    private static GameEntity self(AsobiClient me) {
        return me.match()
                .state()
                .flatMap((state) -> state.get(me.playerId()))
                .or(() -> me.world().view().self())
                .orElseThrow();
    }

    private static WalkReport report(AsobiClient me) {
        return WalkReport.of((DefaultAsobiClient) me);
    }

    private void delay(int millis) {
        this.rig.server().faults().delayNetwork(Duration.ofMillis(millis));
    }

    private Puppet puppet(String mode, double x, double y) {
        Puppet puppet = this.rig.server().puppet("hero").enterWorld(mode).input(new Point(x, y));
        this.rig.pass(1000);
        return puppet;
    }

    private void assertEnds(Object... notes) {
        this.rig.until(() -> this.rig.notes.size() >= notes.length || !this.rig.failures.isEmpty());
        assertThat(this.rig.failures).isEmpty();
        assertThat(this.rig.notes).containsExactly(notes);
    }

    @Test
    void goesOnAfterAKnockBack() {
        AsobiClient me = this.rig
                .with(STEPS)
                .routine((r, self) -> this.rig.note(r.moveTo(500, 30)))
                .start(IN_FIELD);
        this.rig.until(
                () -> me.world().view().self().filter((self) -> self.x() > 300).isPresent());
        me.world().input(new Point(50, 30));
        assertEnds(true);
    }

    @Test
    void givesUpWhereItIsThrownBackEveryTime() {
        Locomotion sprung = (self, x, y) -> (self.x() > 100) ? new Point(30, 30) : STEPS.step(self, x, y);
        this.rig
                .with(sprung)
                .routine((r, me) -> this.rig.note(r.moveTo(500, 30)))
                .start(IN_FIELD);
        assertEnds(false);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60, 200})
    void aFollowerThatCoastsStopsShortOfItsTarget(int delay) {
        Puppet hero = puppet("field", 380, 30);
        delay(delay);
        this.rig.with(new Town.Coasting()).routine((r, me) -> {
            r.until((view) -> view.get(hero.id()).isPresent());
            this.rig.note(r.follow(hero.id(), 30, MINUTE));
        });
        AsobiClient me = this.rig.start(IN_FIELD);
        assertEnds(true);
        this.rig.pass(2000);
        assertThat(self(me).x()).isBetween(350.0, 370.0);
    }

    /** At 50 units a second, the 216 units take 4.3 s. The rest is a wait for the first step to show, and for the last. */
    @ParameterizedTest
    @CsvSource({"8, 0, 1, 4800", "8, 1, 1, 4800", "1, 0, 1, 5400", "8, 1, 200, 5800"})
    void takesCornersWithoutSlowing(int spacing, int zigzag, int delay, long mostMillis) {
        delay(delay);
        List<Point> points = IntStream.rangeClosed(1, 216 / spacing)
                .mapToObj((i) -> new Point(30 + spacing * (i - zigzag * (i / 2)), 30 + spacing * zigzag * (i / 2)))
                .toList();
        List<Long> times = new ArrayList<>();
        this.rig.with(STEPS).routine((r, me) -> times.add(this.rig.timed(() -> this.rig.note(r.moveAlong(points)))));
        AsobiClient me = this.rig.start(IN_FIELD);
        assertEnds(true);
        assertThat(times.get(0)).isLessThanOrEqualTo(mostMillis);
        assertThat(Town.at(self(me)).distanceTo(points.get(points.size() - 1))).isLessThanOrEqualTo(1);
    }

    @Test
    void visitsEachPointOfALoop() {
        List<Point> loop = List.of(new Point(130, 30), new Point(170, 30), new Point(30, 30));
        List<Point> seen = new ArrayList<>();
        this.rig
                .with(STEPS)
                .with(Town.map())
                .routine((r, me) -> this.rig.note(r.unless(
                        (view) -> !seen.add(Town.at(view.self().orElseThrow())),
                        () -> this.rig.note(r.moveAlong(loop)))));
        AsobiClient me = this.rig.start(IN_TOWN);
        assertEnds(true, true);
        assertThat(loop).allMatch((point) -> seen.stream().anyMatch((each) -> each.distanceTo(point) <= 8));
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"world=town, false, 1", "world=town, true, 100", "match=maze, false, 1", "match=maze, false, 200"})
    void goesRoundWalls(String place, boolean predicts, int delay) {
        delay(delay);
        this.rig.with(STEPS).with(Town.map()).routine((r, me) -> {
            if (predicts) {
                me.world()
                        .predict(
                                WalkingTests.Step.class,
                                (self, step) ->
                                        self.with("x", self.x() + step.dx()).with("y", self.y() + step.dy()));
            }
            this.rig.note(r.moveTo(590, 30));
        });
        AsobiClient me = this.rig.start("asobi.join." + place);
        this.rig.pass(3000);
        assertThat(report(me).path()).hasSizeGreaterThan(3).endsWith(new Point(590, 30));
        assertEnds(true);
        assertThat(self(me).integer("bumps", 0)).isZero();
        assertThat(report(me).path()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 100})
    void goesRoundWallsThoughItCoasts(int delay) {
        delay(delay);
        NavigationMap map =
                NavigationMap.grid(30, 30, 20, (column, row) -> column < 12 || column > 16 || row < 12 || row > 17);
        this.rig
                .with(new Town.Coasting())
                .with(map.withRadius(12))
                .routine((r, me) -> this.rig.note(r.moveAlong(List.of(new Point(200, 300), new Point(380, 300)))));
        AsobiClient me = this.rig.start(IN_FIELD);
        assertEnds(true);
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    @Test
    void plansAgainWhenItIsThrownBehindAWall() {
        AsobiClient me = this.rig
                .with(STEPS)
                .with(Town.map())
                .routine((r, self) -> this.rig.note(r.moveTo(130, 400)))
                .start(IN_TOWN);
        this.rig.pass(2000);
        me.world().input(new Point(200, 30));
        assertEnds(true);
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    @Test
    void refusesAtOnceAGoalThatItCannotReachAndSaysWhy() {
        Puppet hero = puppet("town", 400, 30);
        this.rig
                .with(STEPS)
                .with(NavigationMap.grid(30, 30, 20, (column, row) -> column != 7))
                .routine((r, me) -> {
                    r.until((view) -> view.get(hero.id()).isPresent());
                    this.rig.note(this.rig.timed(() -> this.rig.note(r.moveTo(400, 30))) <= 110);
                    this.rig.note(report(me).failure());
                    this.rig.note(this.rig.timed(() -> this.rig.note(r.follow(hero.id(), 20, MINUTE))) <= 110);
                });
        AsobiClient me = this.rig.start(IN_TOWN);
        assertEnds(false, true, "Did not reach (400, 30): no way to the goal is wide enough for the bot", false, true);
        this.rig.pass(1000);
        assertThat(self(me).x()).isLessThanOrEqualTo(35);
    }

    @Test
    void followsRoundAWallATargetThatMoves() {
        Puppet hero = puppet("town", 130, 300);
        this.rig.with(STEPS).with(Town.map()).routine((r, me) -> {
            r.until((view) -> view.get(hero.id()).isPresent());
            this.rig.note(r.follow(hero.id(), 45, MINUTE));
        });
        AsobiClient me = this.rig.start(IN_TOWN);
        this.rig.pass(2000);
        hero.input(new Point(168, 200));
        assertEnds(true);
        assertThat(self(me).x()).isGreaterThan(160);
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    @ParameterizedTest
    @CsvSource({"200, true", "2000, false"})
    void fleesOutOfACorner(int distance, boolean escapes) {
        Puppet hero = puppet("town", 45, 45);
        this.rig.with(STEPS).with(Town.map()).routine((r, me) -> {
            r.until((view) -> view.get(hero.id()).isPresent());
            this.rig.note(r.flee(hero.id(), distance, MINUTE.multipliedBy(5)));
        });
        AsobiClient me = this.rig.start(IN_TOWN);
        assertEnds(escapes);
        assertThat(Town.at(self(me)).distanceTo(new Point(45, 45))).isGreaterThanOrEqualTo(200);
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    @Test
    void fleesStraightWithNoMap() {
        Puppet hero = puppet("field", 10, 30);
        this.rig.with(STEPS).routine((r, me) -> {
            r.until((view) -> view.get(hero.id()).isPresent());
            this.rig.note(r.flee(hero.id(), 100, MINUTE));
            this.rig.note(r.flee("nobody", 100, MINUTE));
        });
        AsobiClient me = this.rig.start(IN_FIELD);
        assertEnds(true, true);
        assertThat(self(me).x()).isBetween(110.0, 125.0);
    }

    @Test
    void keepsItsPlaceBesideALeaderUntilThatIsGone() {
        Puppet hero = puppet("field", 60, 60);
        this.rig.with(STEPS).routine((r, me) -> {
            r.until((view) -> view.get(hero.id()).isPresent());
            r.keepAt((view) -> view.get(hero.id()).map((leader) -> new Point(leader.x(), leader.y() + 20)));
            this.rig.note("ended");
        });
        AsobiClient me = this.rig.start(IN_FIELD);
        this.rig.pass(10_000);
        for (int i = 1; i <= 80; i++) {
            hero.input(Map.of("dx", 4, "dy", 0));
            this.rig.pass(100);
            assertThat(Town.at(self(me)).distanceTo(new Point(60 + 4 * i, 80))).isLessThan(30);
        }
        this.rig.pass(5000);
        assertThat(Town.at(self(me)).distanceTo(new Point(380, 80))).isLessThanOrEqualTo(1);
        assertThat(this.rig.notes).isEmpty();
        hero.leave();
        assertEnds("ended");
    }

    @Test
    void botsWithOneStartAndOneGoalDoNotStack() {
        Town.Errand errand = new Town.Errand((index) -> new Point(100, 490), (index) -> new Point(270, 430));
        this.rig
                .with(new Town.Steps(10))
                .with(Town.map())
                .with(errand)
                .start(
                        "asobi.fleets.folk.size=10",
                        "asobi.fleets.folk.secret=a-secret-that-is-only-for-tests-here",
                        "asobi.fleets.folk.join.world=town");
        this.rig.until(() -> errand.ended() == 10);
        assertThat(errand.arrived).hasSize(10).allSatisfy((bot) -> {
            assertThat(Town.at(bot).distanceTo(new Point(270, 430))).isLessThan(35);
            assertThat(errand.arrived).allMatch((other) -> other == bot || other.distanceTo(bot) >= 10);
        });
    }

    /** The terrain has the dead end of the field, in tiles of 3.125 units, and arrives when the bot is heading into it. */
    @Test
    void plansAgainWhenTerrainArrives() throws IOException {
        this.rig
                .with(STEPS)
                .with(NavigationMap.terrain(200, (tile) -> tile.id() == 0).withRadius(5))
                .routine((r, me) -> this.rig.note(r.moveTo(420, 420)));
        AsobiClient me = this.rig.start(IN_FIELD);
        this.rig.pass(2000);
        sendTerrain(me);
        assertEnds(true);
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClientWhoseFirstRoutineStartsLateKnowsTheTerrainThatCameBefore(boolean isBot) throws IOException {
        NavigationMap map = NavigationMap.terrain(200, (tile) -> tile.id() == 0).withRadius(5);
        AsobiClient own = this.rig
                .with(STEPS)
                .with(map)
                .start(
                        IN_FIELD,
                        "asobi.fleets.folk.size=1",
                        "asobi.fleets.folk.secret=a-secret-that-is-only-for-tests-here",
                        "asobi.fleets.folk.join.world=field");
        this.rig.pass(5000);
        AsobiFleets fleets = this.rig.context().getBean(AsobiFleets.class);
        AsobiClient me = isBot ? fleets.get("folk").bots().get(0) : own;
        sendTerrain(me);
        this.rig.pass(2000);
        this.rig
                .context()
                .getBean(AsobiRoutines.class)
                .run(me, (r) -> r.moveTo(420, 420))
                .thenAccept(this.rig::note);
        assertEnds(true);
        assertThat(self(me).integer("bumps", 0)).isZero();
    }

    private void sendTerrain(AsobiClient me) throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        try (DeflaterOutputStream tiles = new DeflaterOutputStream(data)) {
            for (int i = 0; i < 64 * 64; i++) {
                boolean isWall = i % 64 >= 12 && i % 64 < 45 && i / 64 >= 12 && i / 64 < 52;
                tiles.write(new byte[] {0, (byte) (isWall ? 1 : 0), 0, 0});
            }
        }
        this.rig
                .server()
                .push(
                        me.playerId(),
                        "world.terrain",
                        Map.of(
                                "coords",
                                List.of(1, 1),
                                "data",
                                Base64.getEncoder().encodeToString(data.toByteArray())));
    }

    @Test
    void keepsAtItsPointOnceTheGameHasPutItOnTheMap() {
        NavigationMap map = NavigationMap.grid(30, 30, 20, (column, row) -> column > 5);
        AsobiClient me = this.rig
                .with(STEPS)
                .with(map)
                .routine((r, self) -> r.keepAt((view) -> Optional.of(new Point(300, 30))))
                .start(IN_FIELD);
        this.rig.pass(2000);
        me.world().input(new Point(200, 30));
        this.rig.pass(5000);
        assertThat(self(me).x()).isBetween(299.0, 301.0);
    }

    @Test
    void marksFadeThoughNoBotWalks() {
        NavigationMap map = NavigationMap.learned(20);
        this.rig
                .with(STEPS)
                .with(map)
                .routine((r, me) -> this.rig.note(r.moveAlong(List.of(new Point(200, 300), new Point(400, 300)))))
                .start(IN_FIELD);
        assertEnds(true);
        assertThat(map.isWalkable(330, 310)).isFalse();

        this.rig.pass(121_000);
        assertThat(map.isWalkable(330, 310)).isTrue();
    }

    @Test
    void saysThatItCannotChooseAmongMaps() {
        this.rig
                .with(STEPS)
                .with(Town.map())
                .with(Town.map())
                .routine((r, me) -> r.moveTo(50, 50))
                .start(IN_TOWN);
        this.rig.until(() -> !this.rig.failures.isEmpty());
        assertThat(this.rig.failures.get(0))
                .hasMessageContaining("Cannot choose among the NavigationMap beans [bean2, bean3]");
    }
}
