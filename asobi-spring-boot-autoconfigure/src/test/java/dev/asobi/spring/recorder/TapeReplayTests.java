package dev.asobi.spring.recorder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import dev.asobi.spring.test.Replay;
import dev.asobi.spring.world.WorldView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.util.StringUtils;

/** Records a bot against one server, and replays its tape on another, which has other ids and another phase of time. */
class TapeReplayTests {

    private static final String MEADOW = "asobi.fleets.dogs.join.world=meadow";

    private static final String RECORD = "asobi.recorder.frames=10000";

    @AutoClose
    private final Clients then =
            Clients.inVirtualTime((server) -> server.seed(1).networkDelay(Duration.ofMillis(17)));

    @AutoClose
    private final Clients now = Clients.inVirtualTime((server) -> server.seed(2));

    @TempDir
    private Path directory;

    private static DefaultAsobiClient dog(Clients clients, Class<?> brain, String... properties) {
        String[] fleet = {"asobi.fleets.dogs.size=1", "asobi.fleets.dogs.secret=kennel-secret"};
        return (DefaultAsobiClient)
                clients.start(List.of(brain), StringUtils.concatenateStringArrays(fleet, properties))
                        .getBean(AsobiFleet.class)
                        .bots()
                        .get(0);
    }

    /** A hare runs across two zone borders. */
    private void runHare(int steps) {
        Puppet hare = this.then.server().puppet("hare").enterWorld("meadow");
        for (int step = 0; step < steps; step++) {
            hare.input(Map.of("dx", 7, "dy", step % 5, "set", Map.of("op", "run")));
            this.then.server().advance(Duration.ofMillis(130));
        }
    }

    private Path tapeOf(DefaultAsobiClient bot) throws IOException {
        return Files.write(
                this.directory.resolve("dog.jsonl"), bot.recorder().tape().toJsonLines());
    }

    private static Set<Map<String, Object>> seenBy(AsobiClient bot) {
        return bot.world().view().entities().stream().map(GameEntity::fields).collect(Collectors.toSet());
    }

    @ParameterizedTest
    @CsvSource({
        "json, 10000, 0, false",
        "json, 10000, 61, true",
        "binary, 10000, 33, true",
        "json, 80, 77, false",
        "binary, 80, 12, false"
    })
    void aBotSeesAndDoesTheSameAgain(String wire, int frames, int phase, boolean cut) throws IOException {
        DefaultAsobiClient recorded =
                dog(this.then, Chaser.class, MEADOW, "asobi.wire=" + wire, "asobi.recorder.frames=" + frames);
        this.then.server().advanceUntil(recorded::isReady, Duration.ofSeconds(5));
        runHare(30);
        if (cut) {
            this.then.cutAndAwaitReturn(recorded);
            this.then.server().advance(Duration.ofSeconds(2));
        }
        Path tape = tapeOf(recorded);
        assertThat(Files.readString(tape).contains("restored")).isEqualTo(frames == 80);

        this.now.server().advance(Duration.ofMillis(phase));
        DefaultAsobiClient bot = dog(this.now, Chaser.class, MEADOW, "asobi.wire=" + wire);
        Replay replay = this.now.server().replay(tape);
        replay.verify();
        assertThat(replay.sent()).hasSizeGreaterThan(15);
        assertThat(bot.playerId()).isNotEqualTo(recorded.playerId());
        assertThat(seenBy(bot)).hasSize(2).isEqualTo(seenBy(recorded));
        assertThat(bot.world().view().self().orElseThrow().x())
                .isEqualTo(recorded.world().view().self().orElseThrow().x());
        assertThat(bot.status().ready()).isTrue();
        assertThat(bot.status().pendingInputs())
                .isLessThanOrEqualTo(recorded.status().pendingInputs() + 1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "pace=4 | payload.dx was 5.0 and is now 4.0",
                "pace=0 | the bot no longer sends {\"type\":\"world.input\"",
            })
    void theFirstDifferenceIsNamedWithItsLine(String change, String difference) throws IOException {
        DefaultAsobiClient recorded = dog(this.then, Chaser.class, MEADOW, RECORD);
        runHare(20);
        Path tape = tapeOf(recorded);

        dog(this.now, Chaser.class, MEADOW, change);
        Replay replay = this.now.server().replay(tape);
        assertThatThrownBy(replay::verify).isInstanceOf(AssertionError.class).hasMessageContaining(difference);
        int line = Integer.parseInt(
                replay.firstDifference().orElseThrow().replaceAll("(?s)^dog.jsonl, line (\\d+).*", "$1"));
        assertThat(Files.readAllLines(tape).get(line - 1)).contains("\"send\":{\"type\":\"world.input\"");
    }

    @Test
    void aFrameThatIsNewIsADifferenceToo() throws IOException {
        DefaultAsobiClient recorded = dog(this.then, Chaser.class, MEADOW, RECORD, "pace=0");
        runHare(20);
        dog(this.now, Chaser.class, MEADOW);
        assertThat(this.now.server().replay(tapeOf(recorded)).firstDifference().orElseThrow())
                .contains("now sends {\"type\":\"world.input\"");
    }

    @Test
    void acksThatStoppedStopAgain() throws IOException {
        DefaultAsobiClient recorded = dog(this.then, Chaser.class, MEADOW);
        runHare(20);
        recorded.recorder().keep(10_000);
        this.then.server().faults().delayAcks(Duration.ofMinutes(1));
        this.then.server().advance(Duration.ofSeconds(30));
        assertThat(recorded.status().problem()).contains("unacknowledged");

        DefaultAsobiClient bot = dog(this.now, Chaser.class, MEADOW);
        this.now.server().replay(tapeOf(recorded)).playToEnd();
        assertThat(bot.status().problem()).isEqualTo(recorded.status().problem());
    }

    @ParameterizedTest
    @CsvSource({"queue=demo, true", "queue=demo, false", "match=arena, false"})
    void aMatchIsReplayedWithItsCalls(String join, boolean fromTheStart) throws IOException {
        String[] properties = {
            "asobi.fleets.dogs.join." + join, "asobi.fleets.dogs.size=2", "asobi.fleets.dogs.identity=guest"
        };
        EmbeddedAsobiServer server = this.then.server();
        server.rpc("dice.roll", (call) -> Map.of("pips", server.random().nextInt(1000)));
        DefaultAsobiClient recorded = dog(this.then, Gambler.class, properties);
        server.advance(Duration.ofMillis(fromTheStart ? 0 : 3050));
        recorded.recorder().keep(1000);
        server.advance(Duration.ofSeconds(4));

        DefaultAsobiClient bot = dog(this.now, Gambler.class, properties);
        Replay replay = this.now.server().replay(tapeOf(recorded));
        replay.verify();
        assertThat(replay.sent())
                .filteredOn((frame) -> frame.type().equals("match.input"))
                .hasSizeGreaterThan(10);
        assertThat(bot.status().place().kind()).isEqualTo(AsobiPlace.Kind.MATCH);
        assertThat(bot.status().place().id())
                .isEqualTo(recorded.status().place().id());
    }

    @Test
    void aBotThatIsInTheGameLeavesItForTheTapeAndComesBackAfterAReset() throws IOException {
        DefaultAsobiClient recorded = dog(this.then, Chaser.class, MEADOW, RECORD);
        runHare(20);
        AsobiClient other = this.now.ready("asobi.join.world=meadow");
        this.now.server().replay(tapeOf(recorded), other.playerId()).playToEnd();
        assertThat(seenBy(other)).isEqualTo(seenBy(recorded));

        this.now.server().reset();
        this.now.server().advanceUntil(() -> seenBy(other).size() == 1, Duration.ofSeconds(10));
    }

    @Test
    void aTapeThatNoBotHearsFails() throws IOException {
        Replay replay = this.now.server().replay(Path.of("src/test/resources/stored/tape-1.jsonl"));
        assertThatThrownBy(replay::playToEnd).hasMessageContaining("no player named 'dogs-0' connected");
    }

    @Test
    void aTapeOfVersionOneStillPlays() {
        DefaultAsobiClient bot = dog(this.now, Chaser.class, MEADOW);
        this.now
                .server()
                .replay(Path.of("src/test/resources/stored/tape-1.jsonl"))
                .verify();
        assertThat(bot.world().view().self().orElseThrow().x()).isEqualTo(305);
        assertThat(bot.world().view().get("hare").orElseThrow().text("op")).isEqualTo("run");
    }

    /** That release recorded a {@link Chaser} on the binary wire, through a reconnect. Never write the file again. */
    @Test
    void aTapeOfReleaseA107b7cStillPlays() {
        AsobiClient bot = dog(this.now, Chaser.class, MEADOW, "asobi.wire=binary");
        this.now
                .server()
                .replay(Path.of("src/test/resources/stored/a107b7c/tape.jsonl"))
                .verify();
        assertThat(bot.world().view().entities())
                .extracting(GameEntity::x, GameEntity::y)
                .containsExactlyInAnyOrder(tuple(335.0, 312.59375), tuple(356.0, 313.0));
    }

    @AsobiBot("dogs")
    static class Chaser {

        @Value("${pace:5}")
        private double pace;

        @AsobiScheduled("100ms")
        void chase(AsobiClient me, WorldView world) {
            world.nearest().filter((hare) -> this.pace > 0).ifPresent((hare) -> {
                GameEntity self = world.self().orElseThrow();
                me.world()
                        .input(Map.of("dx", Math.min(this.pace, hare.x() - self.x()), "dy", (hare.y() - self.y()) / 2));
            });
        }
    }

    @AsobiBot("dogs")
    static class Gambler {

        @AsobiListener("match.state")
        void play(AsobiClient me, MatchState state) {
            int pips = (int) me.rpc("dice.roll", Map.of("me", me.playerId()), Map.class)
                    .exceptionally((noDice) -> Map.of("pips", 0))
                    .join()
                    .get("pips");
            me.match()
                    .input(Map.of(
                            "move_x",
                            pips % 3 - 1,
                            "pips",
                            pips,
                            "players",
                            state.entities().size()));
        }
    }
}
