package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

import dev.asobi.spring.test.internal.RawClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What a game meets where Asobi's Lua is not standard Lua. */
class LuaDifferencesTests extends TestGame {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            for w in input.name:gmatch('%a+') do end              | write text:gsub(
            local function f() f() end f()                        | write 'local f' and then
            input.name:sub(1, nil)                                | leave it out
            local t = { 2, 1, 3 } table.remove(t) table.sort(t)   | copy the items
            game.broadcast('hello', { to = input.name:lower() })  | '[A-Z]', string.lower
            print(input.name)                                     | game.log
            local t = {} while true do t = { t } end              | one flat table
            function f() f() end f()                              | 60,000 calls
            """)
    void anErrorSaysWhatToWriteAndWhoSentWhat(String statement, String advice) {
        Puppet ada = inMatch("function handle_input(id, input, state) " + statement + " return state end");
        play(ada, "name", "Zoë");

        assertThat(errors()).singleElement().asString().contains("Asobi's Lua differs", advice);
        ScriptError error = this.server.state().scriptErrors().get(0);
        assertThat(error.playerId()).isEqualTo(ada.id());
        assertThat(error.input()).hasToString("{\"name\":\"Zoë\"}");
    }

    @Test
    void brokenTextInAnEntityCrashesTheZone() {
        Puppet ada = inWorld("function act(id, input, entities) entities[id].name = input.name:lower() end");
        play(ada, "name", "Zoë");

        assertThat(errors()).singleElement().asString().contains("not UTF-8", "crashes");
        assertThat(this.server.state().scriptErrors().get(0).playerId()).isEqualTo(ada.id());
    }

    @Test
    void aViewThatJsonCannotCarryClosesOnlyItsPlayersSocket() {
        Puppet ada = inMatch(
                "function handle_input(id, input, state) state.odd = id return state end"
                        + " function get_state(id, state) return { t = state.ticks, v = id == state.odd and { [0.5] = 1 } } end");
        Puppet bob = this.server.puppet("bob").enterMatch("default");
        play(ada, "go", true);
        long ticks = bob.matchState().path("t").asLong();
        advance(300);

        assertThat(errors()).singleElement().asString().contains("the key 0.5");
        assertThat(ada.isConnected()).isFalse();
        assertThat(bob.matchState().path("t").asLong()).isGreaterThan(ticks);
    }

    @Test
    void aJoinWithoutAContextGivesAnEmptyTable() {
        Puppet ada = inMatch("function join(id, state, ctx) state.ctx = type(ctx) return state end");
        advance(200);

        assertThat(ada.matchState().path("ctx").stringValue()).isEqualTo("table");
    }

    @Test
    void endlessStringsAreAScriptError() {
        Puppet ada = inMatch("function handle_input(id, input, state) local t, s = {}, ('x'):rep(1e6)"
                + " while true do t[#t + 1] = s .. #t end end");
        play(ada, "go", true);

        assertThat(errors()).singleElement().asString().contains("128 MiB");
    }

    @Test
    void theServersFunctionsWorkDeepInARecursion() {
        Puppet ada = inMatch("function down(n) if n > 0 then down(n - 1) else game.broadcast('deep', { n = 1 }) end end"
                + " function handle_input(id, input, state) down(5000) return state end");
        play(ada, "go", true);

        assertThat(ada.received("match.deep")).hasSize(1);
    }

    @Test
    void theOrderOfManyEntitiesFollowsTheSeed() {
        write("match.lua", MATCH + """
                function get_state()
                    local all, ids = {}, ''
                    for i = 1, 33 do all['e' .. i] = { x = 0, y = 0 } end
                    for _, hit in ipairs(game.spatial.query_radius(all, 0, 0, 1)) do ids = ids .. hit.id end
                    return { ids = ids }
                end
                """);
        assertThat(viewWithSeed(1)).isEqualTo(viewWithSeed(1)).isNotEqualTo(viewWithSeed(2));
    }

    /** A recording says how a player joined, what it sent, and what it then saw. */
    @ParameterizedTest
    @MethodSource
    @EnabledIfSystemProperty(named = "asobi.lua-cases", matches = ".+")
    void gamesFromAnotherFolderAgree(JsonNode recorded) throws IOException {
        String script = Files.readString(games().resolve(recorded.path("game").stringValue()));
        // A puppet does not count match states, so each tick announces itself.
        write("match.lua", script + " local inner = tick function tick(s) game.broadcast('beat') return inner(s) end");
        this.server = EmbeddedAsobiServer.builder()
                .game(this.folder)
                .virtualTime(true)
                .start();
        Puppet ada = this.server.expectScriptError("").puppet("ada");
        JsonNode real = recorded.path("real");
        if (real.has("join")) {
            assertThatRuntimeException()
                    .isThrownBy(() -> ada.enterMatch("default"))
                    .withMessageContaining(real.path("join").stringValue());
            return;
        }
        Puppet joined = real.has("view") ? ada.enterWorld("default") : ada.enterMatch("default");
        advance(300);
        recorded.path("inputs")
                .forEach((input) -> joined.input(input.isString() ? RawClient.json(input.stringValue()) : input));
        advance(500);
        int beats = ada.received("match.beat").size();
        advance(300);

        assertThat(ada.isConnected()).isEqualTo(!real.has("socketClosed"));
        assertThat(ada.received("match.beat").size() > beats)
                .isEqualTo(real.path("ticking").asBoolean(false));
        if (real.has("view")) {
            assertThat(ada.self().properties()).containsAll(real.at("/view/0/2").properties());
            assertThat(ada.self().has("name")).isFalse();
        } else if (recorded.path("game").stringValue().equals("spatial_40.lua")) {
            // The real ids are in a hash order.
            assertThat(ada.matchState().path("o")).hasSameSizeAs(real.at("/state/o"));
        } else if (real.has("state")) {
            assertThat(ada.matchState()).isEqualTo(real.path("state"));
        }
    }

    static Stream<JsonNode> gamesFromAnotherFolderAgree() throws IOException {
        return Files.readAllLines(games().resolve("results.jsonl")).stream().map(RawClient::json);
    }

    private static Path games() {
        return Path.of(System.getProperty("asobi.lua-cases"), "games");
    }

    private JsonNode viewWithSeed(long seed) {
        try (EmbeddedAsobiServer seeded = EmbeddedAsobiServer.builder()
                .game(this.folder)
                .virtualTime(true)
                .seed(seed)
                .start()) {
            Puppet ada = seeded.puppet("ada").enterMatch("default");
            seeded.advance(Duration.ofMillis(200));
            return ada.matchState();
        }
    }
}
