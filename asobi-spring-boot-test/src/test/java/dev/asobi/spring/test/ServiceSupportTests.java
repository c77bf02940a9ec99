package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.asobi.spring.test.internal.RawClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What the tests of a service need from the server, beside a game. */
class ServiceSupportTests extends TestGame {

    @Test
    void aChannelIsOpenToThoseItIsAllowedTo() {
        Puppet ada = start(MATCH, "").puppet("ada");
        Puppet bob = this.server.puppet("bob");
        this.server.allowChannel("room:guild", ada.id());
        ada.joinChannel("room:guild").say("room:guild", "hello");
        assertThat(texts(ada, "chat.message", "/content")).containsExactly("hello");
        assertThatIllegalStateException()
                .isThrownBy(() -> bob.joinChannel("room:guild"))
                .withMessageContaining("not_authorized");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.allowChannel("lobby"))
                .withMessageContaining("global:");
    }

    @Test
    void anExtensionsEventReachesAPlayer() {
        Puppet ada = start(MATCH, "").puppet("ada");
        this.server.emit(ada.id(), "quests.completed", Map.of("reward", 5));
        assertThat(texts(ada, "module.event", ""))
                .containsExactly("{module:quests,event:quests.completed,data:{reward:5}}");
        assertThatIllegalArgumentException().isThrownBy(() -> this.server.emit(ada.id(), "completed", Map.of()));
        assertThatIllegalArgumentException().isThrownBy(() -> this.server.emit(ada.id(), "quests.completed", 5));
    }

    @ParameterizedTest
    @MethodSource("eventsThatAsobiRefuses")
    void anEventThatAsobiRefusesIsNotSent(String event, Object data, String problem) {
        Puppet ada = start(MATCH, "").puppet("ada");
        this.server.rpc(
                "quests.claim",
                (call) -> Map.of("problem", String.valueOf(catchThrowable(() -> call.emit(event, data)))));
        Map<String, ?> claim = Map.of("protocol", 1, "method", "quests.claim", "params", Map.of());
        assertThat(ada.request("rpc.call", claim).at("/result/problem").asString())
                .contains("IllegalArgumentException", problem);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.emit(ada.id(), event, data))
                .withMessageContaining(problem);
        assertThat(ada.received("module.event")).isEmpty();
    }

    static Object[][] eventsThatAsobiRefuses() {
        return new Object[][] {
            {"completed", Map.of(), "named like quests.completed"},
            {"quests." + "x".repeat(58), Map.of(), "at most 64 characters"},
            {"quests.completed", List.of(5), "must be an object"},
            {"quests.completed", Map.of("a", "x".repeat(65_528)), "under 64 KiB"}
        };
    }

    @Test
    void aResultThatIsNoObjectIsAnInternalError() {
        Puppet ada = start(MATCH, "").rpc("quests.list", (call) -> List.of(1)).puppet("ada");
        assertThatIllegalStateException()
                .isThrownBy(() ->
                        ada.request("rpc.call", Map.of("protocol", 1, "method", "quests.list", "params", Map.of())))
                .withMessageContaining("\"code\":\"internal\"");
    }

    @Test
    void anUnservedRouteSaysToStubIt() {
        this.server = EmbeddedAsobiServer.builder().start();
        HttpResponse<String> response = RawClient.post(this.server.url() + "/api/v1/groups", "", Map.of());
        assertThat(response.statusCode()).isEqualTo(404);
        assertThat(RawClient.json(response.body()).at("/error/message").asString())
                .contains("server.stub(\"POST\", \"/api/v1/groups\")");
    }

    @ParameterizedTest
    @CsvSource({"node=b, true", "node=b; session_id=old, false"})
    void anUpgradeGivesASessionToWhoeverHasNone(String cookie, boolean given) throws IOException {
        this.server = EmbeddedAsobiServer.builder().start();
        try (Socket socket = new Socket("127.0.0.1", this.server.port())) {
            socket.getOutputStream()
                    .write(("GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                                    + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
                                    + "Cookie: " + cookie + "\r\n\r\n")
                            .getBytes(StandardCharsets.US_ASCII));
            List<String> head = new BufferedReader(
                            new InputStreamReader(socket.getInputStream(), StandardCharsets.US_ASCII))
                    .lines()
                    .takeWhile((line) -> !line.isEmpty())
                    .toList();
            assertThat(head.get(0)).contains("101");
            assertThat(head)
                    .filteredOn((line) -> line.startsWith("set-cookie: session_id="))
                    .hasSize(given ? 1 : 0);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                                           | access_token                        | guest.disabled
            guest_auth = true registration = 'oauth_only' | auth.password_registration_disabled | access_token
            guest_auth = true registration = 'closed'     | auth.registration_closed            | auth.registration_closed
            """)
    void theGameDecidesWhoSignsUp(String globals, String withPassword, String asGuest) {
        write("match.lua", MATCH + globals);
        this.server = EmbeddedAsobiServer.builder().game(this.folder).start();
        String auth = this.server.url() + "/api/v1/auth/";
        String secret = Base64.getEncoder().encodeToString(new byte[32]);
        assertThat(RawClient.post(auth + "register", "", Map.of("username", "ada", "password", secret))
                        .body())
                .contains(withPassword);
        assertThat(RawClient.post(auth + "guest", "", Map.of("device_id", "d", "device_secret", secret))
                        .body())
                .contains(asGuest);
    }
}
