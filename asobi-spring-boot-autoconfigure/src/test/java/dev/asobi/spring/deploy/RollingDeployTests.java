package dev.asobi.spring.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.logging.LogFactory;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.util.StringUtils;

/** A deploy of real JVMs, against the embedded server, or the one that {@code ASOBI_URL} and {@code ASOBI_OPS_SECRET} name. */
@Tag("slow")
@Tag("long-run")
class RollingDeployTests {

    private static final String SECRET = "an-ops-secret-that-is-long-enough-0123456789";

    @RegisterExtension
    final Clients clients = new Clients((server) -> server.addressLimits(false).opsSecret(SECRET));

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    private final List<Process> processes = new ArrayList<>();

    private final String run = UUID.randomUUID().toString().substring(0, 8);

    /** A fleet's name gives its accounts, and a real server would resume those of an earlier test in their world. */
    private final String npcs = "--asobi.fleets.npcs" + this.run;

    private final String fillers = "--asobi.fleets.fillers" + this.run;

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    @AfterEach
    void stop() {
        this.timer.shutdownNow();
        this.processes.forEach(Process::destroyForcibly);
    }

    @Test
    void noPlayerNotices() throws Exception {
        Process old = start("old");
        AsobiClient asker = person("asker", "asobi.join.world=meadow_ttl");
        AsobiClient player = person("player");
        List<DirectMessage> answers = Clients.heard(asker, "dm.message", DirectMessage.class);
        await().until(() -> log("old").contains("spawned as") || !old.isAlive());
        assertThat(log("old")).contains("spawned as");
        String npc = log("old").replaceFirst("(?s).*spawned as (\\S+).*", "$1");
        double spawn = await().until(() -> asker.world().view().get(npc), Optional::isPresent)
                .orElseThrow()
                .x();
        asker.chat().direct(npc, "walk");
        await().until(() -> asker.world().view().get(npc).orElseThrow().x() != spawn);
        GameEntity before = asker.world().view().get(npc).orElseThrow();
        List<MatchState> states = Clients.heard(player, "match.state", MatchState.class);
        player.match().queue("party");
        await().until(() -> !states.isEmpty());
        int seats = states.get(0).entities().size();
        AtomicInteger asked = new AtomicInteger();
        this.timer.scheduleAtFixedRate(
                () -> asker.chat().direct(npc, String.valueOf(asked.getAndIncrement())), 0, 250, TimeUnit.MILLISECONDS);

        start("new");
        await().until(() ->
                answers.stream().anyMatch((answer) -> answer.content().endsWith("new")));
        old.destroy();
        int atSigterm = asked.get();
        await().until(() -> asked.get() > atSigterm + 8);
        assertThat(old.isAlive()).as("the old process waits for its match").isTrue();
        if (external("URL") == null) {
            this.clients.server().faults().finish(player.status().place().id(), Map.of());
        }
        await().until(() -> player.status().place() == null);
        await().until(() -> !old.isAlive());
        int atExit = asked.get();
        await().until(() -> asked.get() > atExit + 4);
        this.timer.shutdown();
        assertThat(this.timer.awaitTermination(30, TimeUnit.SECONDS)).isTrue();

        await().untilAsserted(() -> assertThat(answers)
                .map((answer) -> Integer.valueOf(answer.content().replaceFirst(" .*", "")))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, asked.get()).boxed().toList()));
        assertThat(answers.get(0).content()).endsWith("old");
        assertThat(seats).isGreaterThan(1);
        assertThat(states).allMatch((state) -> state.entities().size() == seats);
        assertThat(asker.world().view().get(npc).orElseThrow().x()).isEqualTo(before.x());
    }

    @ParameterizedTest
    @ValueSource(strings = {"meadow_ttl", "meadow"})
    void theBotsOfPopulateStayUntilThePersonLeaves(String mode) throws Exception {
        String[] populate = {
            this.npcs + ".size=3", this.npcs + ".populate.world=" + mode, this.npcs + ".populate.per-world=2"
        };
        Process old = start("old", populate);
        AsobiClient asker = person("asker", "asobi.join.world=" + mode);
        List<DirectMessage> answers = Clients.heard(asker, "dm.message", DirectMessage.class);
        await().until(() -> spawned().size() == 2
                && spawned().stream()
                        .allMatch((id) -> asker.world().view().get(id).isPresent()));
        List<String> bots = spawned();
        Supplier<List<Double>> positions = () -> bots.stream()
                .flatMap((id) -> asker.world().view().get(id).stream())
                .map(GameEntity::x)
                .toList();
        List<Double> spawns = positions.get();
        bots.forEach((bot) -> asker.chat().direct(bot, "walk"));
        await().until(() -> Collections.disjoint(positions.get(), spawns));
        List<Double> before = positions.get();
        Set<List<Double>> seen = ConcurrentHashMap.newKeySet();
        this.timer.scheduleAtFixedRate(() -> seen.add(positions.get()), 0, 10, TimeUnit.MILLISECONDS);
        this.timer.scheduleAtFixedRate(
                () -> bots.forEach((bot) -> asker.chat().direct(bot, "who")), 0, 250, TimeUnit.MILLISECONDS);

        start("new", populate);
        await().until(() ->
                answers.stream().anyMatch((answer) -> answer.content().endsWith("new")));
        old.destroy();
        await().until(() -> !old.isAlive());
        int atExit = answers.size();
        await().until(() -> answers.size() > atExit + 30);

        assertThat(seen).allMatch((xs) -> mode.equals("meadow") ? xs.size() == 2 : xs.equals(before));
        Clients.result(asker.world().leave());
        await().pollInterval(Duration.ofMillis(500))
                .until(() -> Clients.result(asker.world().list()).stream()
                        .noneMatch((world) -> mode.equals(world.mode()) && world.playerCount() > 0));
    }

    private List<String> spawned() throws IOException {
        return Pattern.compile("spawned as (\\S+)")
                .matcher(log("old"))
                .results()
                .map((found) -> found.group(1))
                .toList();
    }

    private AsobiClient person(String name, String... properties) {
        List<String> all = new ArrayList<>(List.of(properties));
        all.addAll(List.of("asobi.url=" + url(), "asobi.auth.username=" + name + this.run));
        return this.clients.ready(all.toArray(String[]::new));
    }

    private Process start(String name) throws IOException {
        return start(
                name,
                this.npcs + ".size=1",
                this.npcs + ".join.world=meadow_ttl",
                this.fillers + ".size=4",
                this.fillers + ".secret=" + SECRET,
                this.fillers + ".backfill.queue=party",
                this.fillers + ".backfill.after=1s");
    }

    private Process start(String name, String... fleets) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dprocess=" + name,
                "-Drun=" + this.run,
                "-cp",
                System.getProperty("java.class.path"),
                Npc.class.getName(),
                "--spring.lifecycle.timeout-per-shutdown-phase=2m",
                "--spring.docker.compose.enabled=false",
                "--asobi.url=" + url(),
                "--asobi.ops.secret=" + Objects.requireNonNullElse(external("OPS_SECRET"), SECRET),
                this.npcs + ".secret=" + SECRET);
        builder.command().addAll(List.of(fleets));
        Process process = builder.redirectErrorStream(true)
                .redirectOutput(this.folder.resolve(name).toFile())
                .start();
        this.processes.add(process);
        return process;
    }

    private String url() {
        return Objects.requireNonNullElse(external("URL"), this.clients.server().url());
    }

    /** The build renames these variables, so that they configure no test's application. */
    private static @Nullable String external(String name) {
        // Surefire passes a variable that is not set as an empty one.
        String value = System.getenv().getOrDefault("CONTRACT_" + name, System.getenv("ASOBI_" + name));
        return StringUtils.hasText(value) ? value : null;
    }

    private String log(String name) throws IOException {
        return Files.readString(this.folder.resolve(name));
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofMinutes(2));
    }

    /** Answers each question with its number and the name of the process. */
    @AsobiBot("npcs${run}")
    static class Npc {

        public static void main(String[] args) {
            new SpringApplicationBuilder(Application.class, Npc.class)
                    .web(WebApplicationType.NONE)
                    .run(args);
        }

        @AsobiListener("self.spawned")
        void spawned(AsobiClient bot) {
            LogFactory.getLog(Npc.class).info("spawned as " + bot.playerId());
        }

        @AsobiListener("dm.message")
        void asked(AsobiClient bot, DirectMessage question) {
            if (question.content().equals("walk")) {
                bot.world().input(Map.of("dx", 5));
            } else {
                bot.chat().direct(question.senderId(), question.content() + " " + System.getProperty("process"));
            }
        }
    }

    @ImportAutoConfiguration({AsobiAutoConfiguration.class, LifecycleAutoConfiguration.class})
    static class Application {}
}
