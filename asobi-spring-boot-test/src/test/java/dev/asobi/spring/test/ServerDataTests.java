package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import dev.asobi.spring.test.internal.RawClient;
import dev.asobi.spring.test.internal.net.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The data that scripts, routes and the test share. */
class ServerDataTests extends TestGame {

    /** The script with which the real server's results were recorded. */
    private static final String CALLER = """
            function handle_input(id, input, state)
                local f, args = game, input.args
                for _, name in ipairs(input.call) do f = f[name] end
                local _, result = pcall(function()
                    if args[3] == "null" then return f(args[1], args[2], nil) end
                    return f(table.unpack(args))
                end)
                game.send(id, { result = { value = result } })
                return state
            end
            """;

    @Test
    void scriptsGetWhatTheyGetOnTheRealServer() throws IOException {
        Puppet ada = inMatch(CALLER);
        this.server.expectScriptError("");
        String listing = this.server.data().listing("sword", "gold", 30);
        String offline = this.server.newPlayer().id();
        List<String> lines = Files.readAllLines(Path.of("../fixtures/recordings/lua-data.jsonl"));
        SoftAssertions softly = new SoftAssertions();
        for (String line : lines) {
            JsonNode recorded = RawClient.json(
                    line.replace("PLAYER", ada.id()).replace("LISTING", listing).replace("OFFLINE", offline));
            int before = ada.received("game.message").size();
            ada.input(Map.of("call", recorded.path("call").asString().split("\\.", -1), "args", recorded.path("args")));
            advance(200);
            List<JsonNode> messages = ada.received("game.message");
            JsonNode result =
                    (messages.size() > before) ? messages.get(before).at("/message/result") : Json.tree("script error");
            softly.assertThat(withoutWording(result)).as(line).isEqualTo(withoutWording(recorded.path("result")));
        }
        softly.assertAll();
        assertThat(lines).hasSizeGreaterThan(50);
        // As there, the calls that failed on a date had done their work, and the last one closed the socket.
        assertThat(this.server.data().inventory(ada.id())).containsExactly(entry("sword", 1));
        assertThat(ada.isConnected()).isFalse();
    }

    private static JsonNode withoutWording(JsonNode result) {
        return result.at("/value/error").asString("").matches("\\w*") ? result : Json.tree("an error in words");
    }

    @Test
    void aSuppliedFunctionComesFirst() {
        Puppet ada = inMatch(
                "function handle_input(id, _, state) state.paid = game.economy.grant(id, 'gold', 1) return state end");
        this.server.gameFunction("economy.grant", (args) -> "nothing");
        play(ada, "dig", true);
        assertThat(ada.matchState().path("paid").asString()).isEqualTo("nothing");
        assertThat(this.server.data().balance(ada.id(), "gold")).isZero();
    }

    @Test
    void aZoneAndTheTestShareStorage() {
        Puppet ada = inWorld(
                "function act(id) game.storage.player_set(id, 'npc', 'heard', game.storage.get('npc', 'news').ok) end");
        this.server.data().putStorage("npc", "news", Map.of("wolves", 3));
        play(ada, "talk", true);
        assertThat(this.server.data().storage(ada.id(), "npc", "heard"))
                .isPresent()
                .isEqualTo(this.server.data().storage("npc", "news"));
    }

    @Test
    void itSurvivesARestartAndGoesWithItsPlayer() {
        this.server = EmbeddedAsobiServer.builder().opsSecret("ops").start();
        ServerData data = this.server.data();
        TestPlayer ada = this.server.newPlayer();
        TestPlayer bob = this.server.newPlayer();
        for (TestPlayer player : List.of(ada, bob)) {
            data.grant(player.id(), "gold", 100);
            data.give(player.id(), "potion", 2);
            data.putSave(player.id(), "main", Map.of("level", 3));
            data.putStorage(player.id(), "prefs", "ui", Map.of("dark", true));
            data.submitScore("weekly", player.id(), 7);
            data.notification(player.id(), "news", "Hello", Map.of());
            post(player, "/dm", Map.of("recipient_id", ada.id(), "content", "hello"));
        }
        JsonNode export = get("ops", "/ops/players/" + bob.id() + "/export").path("data");
        assertThat(List.of(
                        "wallets",
                        "transactions",
                        "items",
                        "cloud_saves",
                        "storage",
                        "leaderboard_entries",
                        "notifications",
                        "chat_messages"))
                .allSatisfy((table) -> assertThat(export.path(table)).hasSize(1));
        assertThat(get(bob.accessToken(), "/storage/prefs/ui").at("/error/code").asString())
                .isEqualTo("storage.conflict");

        this.server.restart();
        assertThat(data.balance(ada.id(), "gold")).isEqualTo(100);
        assertThat(data.save(ada.id(), "main").orElseThrow()).hasToString("{\"level\":3}");
        assertThat(data.leaderboard("weekly")).containsExactly(entry(ada.id(), 7L), entry(bob.id(), 7L));
        assertThat(get(bob.accessToken(), "/leaderboards/weekly").path("entries"))
                .isEmpty();
        data.submitScore("weekly", ada.id(), 1);
        assertThat(get(bob.accessToken(), "/leaderboards/weekly").findValuesAsString("player_id"))
                .containsExactly(bob.id(), ada.id());

        post(ada, "/players/me/erase", Map.of("password", ada.password()));
        assertThat(get("ops", "/ops/players/" + bob.id() + "/export").path("data"))
                .isEqualTo(export);
        assertThat(data.leaderboard("weekly")).containsOnlyKeys(bob.id());
        assertThat(get("ops", "/ops/notifications").path("data")).hasSize(1);
        assertThat(get(bob.accessToken(), "/storage/prefs/ui").at("/value/dark").asBoolean())
                .isTrue();

        data.clear();
        assertThat(data.inventory(bob.id())).isEmpty();
        assertThat(get("ops", "/ops/economy/items").path("data")).isEmpty();
    }

    @Test
    void playersSubmitOnlyToABoardThatIsOpenToThem() {
        this.server = EmbeddedAsobiServer.builder().start();
        TestPlayer ada = this.server.newPlayer();
        this.server.data().allowClientScores("open");
        assertThat(post(ada, "/leaderboards/open", Map.of("score", 5, "sub_score", 2))
                        .toString())
                .contains("\"rank\":1", "\"score\":5", "\"sub_score\":2");
        assertThat(post(ada, "/leaderboards/other", Map.of("score", 5))
                        .at("/error/code")
                        .asString())
                .isEqualTo("leaderboard.client_submit_disabled");
        assertThat(this.server.data().leaderboard("open")).containsExactly(entry(ada.id(), 5L));
    }

    @Test
    void seedingSaysWhatAsobiCouldNotStore() {
        ServerData data = start(MATCH, "").data();
        String ada = this.server.newPlayer().id();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.grant("ada", "gold", 1))
                .withMessage("No player has the id ada");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.grant(ada, "gold", 1L << 31))
                .withMessageContaining("32-bit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.putSave(ada, "main", "text"))
                .withMessageContaining("bare string");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.putStorage("c", "k".repeat(256), 1))
                .withMessage("The key is over 255 characters");
        assertThat(data.save(ada, "main")).isEmpty();
        assertThat(data.listing("sword", "gold", 1)).isEqualTo(data.listing("sword", "gold", 2));
    }

    private JsonNode get(String token, String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(this.server.url() + "/api/v1" + path))
                .header("authorization", "Bearer " + token);
        return RawClient.json(RawClient.http(request).join().body());
    }

    private JsonNode post(TestPlayer player, String path, Object body) {
        return RawClient.json(RawClient.post(this.server.url() + "/api/v1" + path, player.accessToken(), body)
                .body());
    }
}
