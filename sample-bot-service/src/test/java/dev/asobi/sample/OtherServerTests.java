package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample against a server that it did not start, which has no extension. */
class OtherServerTests {

    private static final String QUEST = "{\"key\":\"daily\",\"goal\":3}";

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().opsSecret("right").start();

    @TempDir
    private Path directory;

    @Test
    void aUrlIsAllItNeedsAndTheSameAccountsComeBack() throws IOException {
        try (RunningSample sample = new RunningSample(properties("asobi.url", this.server.url()))) {
            sample.awaitHealth();
            assertThat(sample.startedAServer()).isFalse();
            assertThat(sample.property("asobi.limits.logins")).isNull();
            assertThat(sample.postAs(sample.shepherdsToken(), "/admin/quests", QUEST)
                            .summary())
                    .isEqualTo("501 Set asobi.ops.secret to define quests");
            assertThat(Files.readAllLines(secrets())).contains("fleet.secret=" + sample.property("fleet.secret"));
        }
        try (RunningSample sample =
                new RunningSample(properties("asobi.url", this.server.url(), "asobi.ops.secret", "wrong"))) {
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(
                            () -> assertThat(sample.manage("/actuator/health").text())
                                    .contains("asobi.ops.secret is not the server's", "\"ready\":true"));
            assertThat(sample.postAs(sample.shepherdsToken(), "/admin/quests", QUEST)
                            .summary())
                    .isEqualTo("502 The call to the game server failed");
        }
        assertThat(this.server.state().registrations()).isEqualTo(2);
        if (FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
            assertThat(Files.getPosixFilePermissions(secrets()))
                    .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void connectionDetailsNameAServerTooAndNoOutageIsBlamedOnTheCaller() {
        AsobiConnectionDetails details = this.server::url;
        try (RunningSample sample = new RunningSample(
                properties("asobi.ops.secret", "right", "shepherd.password", "given-password", "fleet.secret", "given"),
                (context) -> context.registerBean("details", AsobiConnectionDetails.class, () -> details))) {
            sample.awaitHealth();
            assertThat(sample.startedAServer()).isFalse();
            assertThat(sample.property("asobi.limits.logins")).isNull();
            assertThat(secrets()).doesNotExist();
            String claim = "{\"questKey\":\"daily\"}";
            String token = sample.shepherdsToken();
            assertThat(List.of(
                            sample.postAs(token, "/admin/quests", QUEST), sample.postAs(token, "/admin/claims", claim)))
                    .extracting(RunningSample.Answer::status)
                    .containsOnly(502);
            String unchecked = this.server.newPlayer().accessToken();
            this.server.stop();
            assertThat(sample.postAs(unchecked, "/admin/claims", claim).status())
                    .isEqualTo(503);
        }
    }

    private Path secrets() {
        return this.directory.resolve("secrets.properties");
    }

    private Map<String, String> properties(String... pairs) {
        Map<String, String> properties = new HashMap<>(Map.of(
                "asobi.fleets.wolves.size",
                "1",
                "asobi.fleets.sheep.size",
                "0",
                "sample.secrets-file",
                secrets().toString()));
        for (int i = 0; i < pairs.length; i += 2) {
            properties.put(pairs[i], pairs[i + 1]);
        }
        return properties;
    }
}
