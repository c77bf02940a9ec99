package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.output.OutputFrame;

/** What can be checked without Docker. */
class AsobiContainerTests {

    @TempDir
    Path directory;

    @Test
    void demoHoldsEveryScriptThatItsConfigNames() throws IOException {
        Path game = game(AsobiContainer.demo());
        List<String> scripts = Pattern.compile("\\w+\\.lua")
                .matcher(Files.readString(game.resolve("config.lua")))
                .results()
                .map(script -> script.group())
                .toList();
        assertThat(scripts)
                .containsExactly("demo.lua", "party.lua", "arena.lua", "meadow.lua", "meadow_ttl.lua")
                .allSatisfy(script -> assertThat(game.resolve(script)).isNotEmptyFile());
    }

    @Test
    void theLastGameReplacesTheOneBefore() throws IOException {
        Files.writeString(this.directory.resolve("match.lua"), "match_size = 1");
        assertThat(game(AsobiContainer.demo().withGame(this.directory))).isEqualTo(this.directory);
    }

    @Test
    void aGameCanComeFromAJar() throws IOException {
        Path jar = this.directory.resolve("game.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("packed/"));
            out.putNextEntry(new JarEntry("packed/match.lua"));
            out.write("match_size = 1".getBytes(StandardCharsets.UTF_8));
        }
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
            Thread.currentThread().setContextClassLoader(loader);
            assertThat(game(new AsobiContainer().withClasspathGame("packed")).resolve("match.lua"))
                    .hasContent("match_size = 1");
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }
    }

    @Test
    void sdkDemoBackendRunsTheScriptsOfTheCheckout() throws IOException {
        Path lua = Files.createDirectory(this.directory.resolve("lua"));
        Files.writeString(lua.resolve("config.lua"), "return {}");
        assertThat(game(AsobiContainer.sdkDemoBackend(this.directory))).isEqualTo(lua);
    }

    @Test
    void aWrongDirectoryIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> AsobiContainer.sdkDemoBackend(this.directory))
                .withMessageContainingAll(this.directory.toString(), "no lua directory");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new AsobiContainer().withGame(this.directory))
                .withMessageContainingAll(this.directory.toString(), "config.lua");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new AsobiContainer().withClasspathGame("nowhere"))
                .withMessageContaining("nowhere");
    }

    @Test
    void settingsBecomeTheImagesEnvironment() {
        AsobiContainer container = new AsobiContainer().withOpsSecret("sesame").withBinaryWire(true);
        assertThat(container.getEnvMap())
                .containsEntry("ASOBI_OPS_SECRET", "sesame")
                .containsEntry("ASOBI_BINARY_WIRE", "true")
                .containsEntry("ASOBI_PORT", "8084");
        assertThat(container.getExposedPorts()).containsExactly(8084);
        assertThat(container.getOpsSecret()).isEqualTo("sesame");
        assertThat(container.toString()).doesNotContain("sesame");
        assertThat(new AsobiContainer().getOpsSecret()).isNotEqualTo(new AsobiContainer().getOpsSecret());
    }

    @Test
    void theDatabaseIsWhereTheServerLooksForIt() {
        AsobiContainer container = new AsobiContainer();
        Map<String, String> env = container.getEnvMap();
        GenericContainer<?> postgres = container.newPostgres();
        assertThat(postgres.getNetwork()).isSameAs(container.getNetwork());
        assertThat(postgres.getNetworkAliases()).contains(env.get("ASOBI_DB_HOST"));
        assertThat(postgres.getEnvMap())
                .containsEntry("POSTGRES_DB", env.get("ASOBI_DB_NAME"))
                .containsEntry("POSTGRES_PASSWORD", env.get("ASOBI_DB_PASSWORD"));
    }

    @Test
    void aFailureShowsTheEndOfTheLogWithoutSecrets() {
        AsobiContainer container = new AsobiContainer().withOpsSecret("sesame");
        for (int i = 0; i < 150; i++) {
            OutputFrame line = new OutputFrame(
                    OutputFrame.OutputType.STDOUT, ("line " + i + " sesame\n").getBytes(StandardCharsets.UTF_8));
            container.getLogConsumers().forEach(consumer -> consumer.accept(line));
        }
        assertThat(container
                        .launchFailure(new IllegalStateException("timed out"))
                        .getMessage())
                .contains("timed out", "line 50 ", "line 149 ")
                .doesNotContain("line 49 ", "sesame");
    }

    private static Path game(AsobiContainer container) {
        return Path.of(container.game().getFilesystemPath());
    }
}
