package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.util.ClassUtils;

class EmbeddedGameTests {

    private static final String GAME = "asobi.embedded.game=../game";

    private final ApplicationContextRunner withoutTestModule = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AsobiAutoConfiguration.class, AsobiOpsAutoConfiguration.class));

    private final ApplicationContextRunner runner = this.withoutTestModule.withConfiguration(AutoConfigurations.of(
            ClassUtils.resolveClassName("dev.asobi.spring.test.EmbeddedAsobiAutoConfiguration", null)));

    @Test
    void theApplicationPlaysOnItAndClosesIt() {
        AtomicReference<EmbeddedAsobiServer> server = new AtomicReference<>();
        this.runner
                .withPropertyValues(GAME, "asobi.url=", "asobi.startup=await", "asobi.join.world=meadow")
                .withPropertyValues(
                        "asobi.auth.username=warden", "asobi.auth.password=correct-horse", "asobi.auth.register=true")
                .run((context) -> {
                    server.set(context.getBean(EmbeddedAsobiServer.class));
                    AsobiClient client = context.getBean(AsobiClient.class);
                    await().until(() -> client.world().view().self().isPresent());
                    assertThat(server.get().url()).startsWith("http://127.0.0.1:");
                    assertThat(context.getBean(AsobiOps.class)
                                    .player(client.playerId())
                                    .username())
                            .isEqualTo("warden");
                });
        assertThat(server.get().isRunning()).isFalse();
    }

    @Test
    void anEditShowsInARunningMatch(@TempDir Path game) throws Exception {
        String script = """
                match_size, quick_play = 1, true
                function init() return {} end
                function join(id, state) return state end
                leave = join
                function handle_input(id, input, state) return state end
                function tick(state) return state end
                function get_state() return { weather = "sun" } end
                """;
        Files.writeString(game.resolve("match.lua"), script);
        this.runner
                .withPropertyValues("asobi.embedded.game=" + game, "asobi.ops.secret=mine")
                .run((context) -> {
                    EmbeddedAsobiServer server = context.getBean(EmbeddedAsobiServer.class);
                    assertThat(server.opsSecret()).contains("mine");
                    Puppet ada = server.puppet("ada").enterMatch("default");
                    Files.writeString(game.resolve("match.lua"), script.replace("sun", "rain"));
                    server.advanceUntil(
                            () -> "rain".equals(ada.matchState().path("weather").asString("")), Duration.ofSeconds(20));
                });
    }

    @Test
    void anotherServerWins() {
        try (EmbeddedAsobiServer other = EmbeddedAsobiServer.builder().start()) {
            for (ApplicationContextRunner application : new ApplicationContextRunner[] {
                this.runner.withPropertyValues("asobi.url=" + other.url()),
                this.withoutTestModule.withPropertyValues("asobi.url=" + other.url()),
                this.runner.withBean(AsobiConnectionDetails.class, () -> other::url)
            }) {
                application.withPropertyValues(GAME).run((context) -> {
                    assertThat(context).doesNotHaveBean(EmbeddedAsobiServer.class);
                    assertThat(context.getBean(AsobiConnectionDetails.class).getUrl())
                            .isEqualTo(other.url());
                });
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            false | asobi.embedded.game=../game                           | the embedded server is not on the class path
            true  | asobi.embedded.port=8084                              | asobi.embedded.port needs asobi.embedded.game
            true  | asobi.embedded.gmae=../game                           | asobi.embedded.gmae
            true  | asobi.embedded.game=nowhere                           | nowhere: there is no such folder
            true  | asobi.embedded.game=../game asobi.embedded.port=70000 | asobi.embedded.port must be from 0 to 65535
            """)
    void aSettingThatCannotWorkFailsStartUp(boolean testModule, String properties, String message) {
        (testModule ? this.runner : this.withoutTestModule)
                .withPropertyValues(properties.split(" "))
                .run((context) -> {
                    assertThat(context).hasFailed();
                    assertThat(NestedExceptionUtils.getMostSpecificCause(context.getStartupFailure()))
                            .hasMessageContaining(message);
                });
    }

    @ParameterizedTest
    @CsvSource({
        "http://localhost:5173, true",
        "https://127.0.0.1, true",
        "http://[::1]:3000, true",
        "http://game.localhost:3000, true",
        "http://localhost.example.com, false",
        "null, false"
    })
    void onlyPagesOfThisMachineMayReadItsReplies(String origin, boolean allowed) throws Exception {
        try (EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().start()) {
            for (String method : new String[] {"OPTIONS", "GET"}) {
                HttpResponse<Void> reply = HttpClient.newHttpClient()
                        .send(
                                HttpRequest.newBuilder(URI.create(server.url() + "/api/v1/wallets"))
                                        .version(HttpClient.Version.HTTP_1_1)
                                        .method(method, HttpRequest.BodyPublishers.noBody())
                                        .header("Origin", origin)
                                        .build(),
                                HttpResponse.BodyHandlers.discarding());
                assertThat(reply.headers()
                                .firstValue("access-control-allow-origin")
                                .orElse(null))
                        .isEqualTo(allowed ? origin : null);
                if (allowed && method.equals("OPTIONS")) {
                    assertThat(reply.statusCode()).isEqualTo(200);
                    assertThat(reply.headers().firstValue("access-control-allow-headers"))
                            .contains("*, authorization");
                }
            }
        }
    }
}
