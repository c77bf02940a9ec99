package dev.asobi.spring.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A client with default limits, in a JVM of its own that has 128 MB of heap and ends at the first sign of running out. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
@Tag("long-run")
class SmallHeapTests {

    private static final int CROWD = 30_000;

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().limits(false).start();

    private final StringBuilder log = new StringBuilder();

    private Process child;

    private String player;

    @BeforeEach
    void startClient() throws IOException {
        this.child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        SmallHeapClient.class.getName(),
                        this.server.url())
                .redirectErrorStream(true)
                .start();
        this.player = ask("join");
    }

    @AfterEach
    void endClient() {
        this.child.destroyForcibly();
    }

    @Test
    void aReplyIsReadUpToItsLimitAndRefusedPastIt() throws IOException {
        stubCollection("full", 60, points(256 * 1024));
        stubCollection("over", 75, points(256 * 1024));

        assertThat(ask("list over")).contains("more than 16,777,216 bytes", "asobi.max-reply-size");
        assertThat(ask("list full")).isEqualTo("60");
    }

    @Test
    void aReplyOfSmallObjectsIsKeptAsTextAndRefusedAsATree() throws IOException {
        String points = points(11 << 20);
        stubCollection("one", 1, points);
        this.server.stub("GET", "/api/v1/maps").body(points).always();
        this.server
                .stub("POST", "/api/v1/rpc/maps.get")
                .body("{\"type\":\"rpc.ok\",\"payload\":{\"result\":" + points + "}}")
                .always();

        assertThat(ask("list one")).isEqualTo("1");
        assertThat(ask("route")).contains("heap", "-Xmx");
        assertThat(ask("rpc maps.get")).contains("heap", "-Xmx");
    }

    @Test
    void theLanesOfManySlowBotsShareOneLimit() throws IOException {
        String event =
                "{\"type\":\"module.event\",\"payload\":{\"event\":\"map.drawn\",\"data\":" + points(200_000) + "}}";
        List<String> bots = new ArrayList<>();
        for (int bot = 0; bot < 20; bot++) {
            bots.add(ask("slow-bot slow-" + bot));
        }

        for (int round = 0; round < 40; round++) {
            bots.forEach((bot) -> this.server.pushText(bot, event));
            assertThat(ask("sync-bots")).isEqualTo("20");
        }

        assertThat(ask("failure")).contains("Dropped", "asobi.lanes.max-total-size");
    }

    @Test
    void largeEventsForASlowListenerAreDroppedAndReported() throws IOException {
        String event =
                "{\"type\":\"module.event\",\"payload\":{\"event\":\"map.drawn\",\"data\":" + points(200_000) + "}}";
        ask("hang-on map.drawn");

        for (int sent = 1; sent <= 700; sent++) {
            this.server.pushText(this.player, event);
            if (sent % 20 == 0) {
                ask("entities");
            }
        }

        assertThat(ask("failure")).contains("Dropped", "asobi.lanes.max-size");
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(Integer.parseInt(ask("heard"))).isBetween(150, 170));
    }

    @Test
    void crowdedZonesAreLeftOutAndNotAskedForAgain() throws IOException {
        ask("watch");

        for (int zone = 0; zone < 16; zone++) {
            pushTick(zone, 0, crowd(zone));
            for (int sequence = 1; sequence < 5; sequence++) {
                pushTick(zone, sequence, move(zone, sequence));
            }
            assertThat(Integer.parseInt(ask("entities"))).isBetween(CROWD, 2 * CROWD + 100);
        }

        assertThat(this.log).containsOnlyOnce("asobi.max-view-size");
        assertThat(this.server.traffic().frames(this.player, "world.resync")).isEmpty();
    }

    @Test
    void theOldViewsOfASlowListenerCountTowardsItsLane() throws IOException {
        ask("hang-on world.shout");
        ask("watch");

        for (int round = 0; round < 16; round++) {
            pushTick(0, 0, crowd(round));
            for (int sequence = 1; sequence < 20; sequence++) {
                pushTick(0, sequence, move(round, sequence));
            }
            this.server.pushText(this.player, "{\"type\":\"world.shout\",\"payload\":{}}");
            assertThat(Integer.parseInt(ask("entities"))).isGreaterThanOrEqualTo(CROWD);
        }

        assertThat(ask("failure")).contains("Dropped world.shout", "asobi.lanes.max-size");
    }

    private String ask(String command) throws IOException {
        new PrintWriter(this.child.getOutputStream(), true, StandardCharsets.UTF_8).println(command);
        BufferedReader output = this.child.inputReader(StandardCharsets.UTF_8);
        for (String line; (line = output.readLine()) != null; ) {
            if (line.startsWith(SmallHeapClient.ANSWER)) {
                return line.substring(SmallHeapClient.ANSWER.length());
            }
            this.log.append(line).append('\n');
        }
        throw new AssertionError("The client ended at '" + command + "':\n" + this.log);
    }

    private void stubCollection(String name, int objects, String value) {
        String object = """
                {"id":"o","collection":"c","key":"k","player_id":"p","version":1,"read_perm":"owner","write_perm":"owner",
                 "updated_at":"2026-01-02T03:04:05Z","value":%s}""".formatted(value);
        this.server
                .stub("GET", "/api/v1/storage/" + name)
                .body("{\"objects\":[" + String.join(",", Collections.nCopies(objects, object)) + "]}")
                .always();
    }

    /** Many small values, which take the most heap for their size. */
    private static String points(int bytes) {
        String point = "{\"x\":1,\"y\":2}";
        return "{\"points\":[" + String.join(",", Collections.nCopies(bytes / (point.length() + 1), point)) + "]}";
    }

    private void pushTick(int zone, int sequence, String updates) {
        this.server.pushText(this.player, """
                {"payload":{"zone":[%d,100],"frame_seq":%d,"kf":%b,"tick":0,"updates":[%s]},"type":"world.tick"}""".formatted(zone, sequence, sequence == 0, updates));
    }

    private static String crowd(int name) {
        return IntStream.range(0, CROWD)
                .mapToObj((id) -> "{\"x\":" + id + ".5,\"y\":2.5,\"type\":\"sheep\",\"id\":\"" + name + "-" + id
                        + "\",\"op\":\"a\"}")
                .collect(Collectors.joining(","));
    }

    private static String move(int crowd, int x) {
        return "{\"x\":" + x + ",\"id\":\"" + crowd + "-0\",\"op\":\"u\"}";
    }
}
