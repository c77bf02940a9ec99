package dev.asobi.spring.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiLoadAutoConfiguration;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What only a process of its own shows: the exit code, and a signal. */
@Timeout(180)
@Tag("slow")
@Tag("long-run")
class LoadProcessTests {

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().addressLimits(false).start();

    @TempDir
    Path folder;

    private Process process;

    @AfterEach
    void endProcess() {
        this.process.destroyForcibly();
    }

    @Test
    void aRunAndItsMergeExitWithTheVerdict() throws Exception {
        start("--asobi.load.stages[0].hold=1s", "--asobi.load.thresholds=rpc.p99<1s");

        int code = this.process.waitFor();

        // On a busy machine the breach is put down to the generator.
        assertThat(code).as(output()).isIn(2, 3);
        assertThat(report().path("verdict").asString()).isEqualTo((code == 2) ? "BREACHED" : "UNTRUSTED");
        assertThat(output()).containsSubsequence("The application's own listener", "FAILED rpc.p99 < 1s (no samples)");

        this.server.stop();
        start("--asobi.load.merge=" + this.folder);

        assertThat(this.process.waitFor()).as(output()).isEqualTo(code);
        assertThat(output()).contains("FAILED rpc.p99 < 1s (no samples)");
        assertThat(this.folder.resolve("report.html")).exists();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A process can only be killed there")
    void aSignalStillWritesTheReport() throws Exception {
        start("--asobi.load.stages[0].hold=1h");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> this.server.state().playerId("walkers-0").isPresent() || !this.process.isAlive());

        this.process.destroy();

        assertThat(this.process.waitFor()).as(output()).isEqualTo(143);
        assertThat(report().at("/doubts/0").asString()).isEqualTo("The run was interrupted.");
        assertThat(output()).contains("Load run: cannot be trusted.");
    }

    private void start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                "--spring.docker.compose.enabled=false",
                "--asobi.url=" + this.server.url(),
                "--asobi.fleets.walkers.size=1",
                "--asobi.fleets.walkers.secret=a-secret-for-the-fleet",
                "--asobi.load.fleet=walkers",
                "--asobi.load.stages[0].size=1",
                "--asobi.load.report=" + this.folder.resolve("run")));
        command.addAll(List.of(arguments));
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(this.folder.resolve("output").toFile())
                .start();
    }

    private String output() throws IOException {
        return Files.readString(this.folder.resolve("output"));
    }

    private JsonNode report() {
        return JsonMapper.shared().readTree(this.folder.resolve("run/report.json"));
    }

    @ImportAutoConfiguration({AsobiAutoConfiguration.class, AsobiLoadAutoConfiguration.class})
    static class Application {

        public static void main(String[] arguments) {
            new SpringApplicationBuilder(Application.class)
                    .web(WebApplicationType.NONE)
                    .run(arguments);
        }

        @EventListener(ApplicationReadyEvent.class)
        void ready() {
            System.out.println("The application's own listener");
        }
    }
}
