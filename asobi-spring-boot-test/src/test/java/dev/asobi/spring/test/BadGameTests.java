package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Games that cannot start, and scripts that fail while they are played. */
class BadGameTests extends TestGame {

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            \\nx = = 1                     | match.lua:2: syntax error near '='
            function f()\\n                | syntax error at the end of the file
            \\n\\nx = 'open                | match.lua:3: syntax error
            \\nx = '\\q'                   | match.lua:2: syntax error
            \\nuntil                       | match.lua:2: syntax error
            \\ngoto done ::done::          | match.lua:2: Asobi's Lua has no goto
            tick, leave = nil, 1           | match.lua has no global function leave or tick, which a match needs
            game_type = 'world'            | no global function spawn_position or post_tick
            match_size = '2'               | match.lua must set the global match_size
            \\ngame.log('info', 'hello')   | match.lua:2: cannot index game, whose type is nil. Asobi first reads
            \\nwhile true do end           | match.lua:2: it ran too long
            \\nrequire('lib.nothing')      | match.lua:2: there is no file lib/nothing.lua
            require('../outside')          | cannot require '../outside'
            require('/outside')            | cannot require '/outside'
            bots = { script = '../b.lua' } | '../b.lua' must be a path within the game's folder
            bots = { script = 'base.lua' } | base.lua has no global function think
            """)
    void aScriptFailsAtStart(String script, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(MATCH, script.replace("\\n", "\n")))
                .withMessageContainingAll(this.folder.toString(), message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            guest_auth = true         | config.lua must return a table
            return { a = 1 }          | the path of its script, unlike for a
            return { a = 'gone.lua' } | there is no file gone.lua
            return { a = '../a.lua' } | must be a path within the game's folder
            return require('base')    | config.lua:1: Asobi allows no require in config.lua
            """)
    void aConfigFailsAtStart(String config, String message) {
        write("config.lua", config);
        assertThatIllegalArgumentException().isThrownBy(() -> start(MATCH, "")).withMessageContaining(message);
    }

    @Test
    void anEmptyFolderAndAMatchDurationAreRefused() {
        EmbeddedAsobiServer.Builder builder = EmbeddedAsobiServer.builder().game(this.folder);
        assertThatIllegalArgumentException()
                .isThrownBy(builder::build)
                .withMessageContaining("neither config.lua nor match.lua");
        assertThatIllegalArgumentException()
                .isThrownBy(builder.matchDuration(Duration.ofSeconds(1))::build)
                .withMessageContaining("matchDuration is for the built-in modes");
    }

    @Test
    void requireFollowsNoLinkOutOfTheFolder(@TempDir Path elsewhere) throws IOException {
        Files.writeString(elsewhere.resolve("other.lua"), "return 1");
        Files.createSymbolicLink(this.folder.resolve("lib"), elsewhere);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> start(MATCH, "require('lib.other')"))
                .withMessageContaining("lib/other.lua is a link to a file outside the game's folder");
    }

    @Test
    void aFailedCallbackLeavesNoTraceButWhatItSent() {
        Puppet ada = inMatch("""
                local upvalue = 0
                function handle_input(id, input, state)
                    upvalue, global, state.field = upvalue + 1, (global or 0) + 1, (state.field or 0) + 1
                    game.send(id, { upvalue, global, state.field })
                    return input.fail and state.missing.field or state
                end
                """);
        play(ada, "fail", true);
        play(ada, "fail", false);
        play(ada, "fail", false);
        assertThat(texts(ada, "game.message", "/message")).containsExactly("[1,1,1]", "[1,1,1]", "[2,2,2]");
        assertThatThrownBy(this.server::verifyScripts)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("match.lua:5: in handle_input: cannot index state.missing, whose type is nil");
    }

    @Test
    void closingFailsForWhatWasNotExpected() {
        Puppet ada = inMatch("function handle_input(id, input) error(input.why) end");
        this.server.expectScriptError("meant");
        play(ada, "why", "meant");
        play(ada, "why", "a surprise");
        assertThatThrownBy(this.server::close)
                .hasMessageContaining("a surprise")
                .hasMessageNotContaining("meant");
        this.server = null;
    }

    @Test
    void anErrorOnEveryTickCountsAgainstOneTest() {
        inMatch("function tick() error('again') end");
        advance(300);
        assertThatThrownBy(this.server::verifyScripts).hasMessageContaining("in tick: again");
        advance(300);
        this.server.verifyScripts();
        assertThat(errors()).containsExactly("match.lua:1: in tick: again");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            while true do pcall(function() while true do end end) end | it ran too long and was stopped
            function f() return 1 + f() end f()                 | too much memory
            local s = 'x' while true do s = s .. s end                | a string would be longer than
            pcall(game.economy.grant, 'a', 'gold', 1)                 | game.economy.grant failed: No player has the id a
            game.quests.advance()                                     | cannot index game.quests, whose type is nil: if an
            print('hello')                                            | cannot call print, which is nil
            state.ratio = 1 / 0                                       | division by zero
            """)
    void aCallbackIsStoppedByName(String body, String message) {
        Puppet ada = inMatch("function handle_input(id, input, state) " + body + " return state end");
        play(ada, "go", true);
        assertThat(errors())
                .singleElement()
                .asString()
                .startsWith("match.lua:1: in handle_input: ")
                .contains(message);
        assertThat(ada.matchState().path("ticks").asInt()).isEqualTo(3);
    }

    @Test
    void aMatchWhoseCallbackReturnsNothingCrashesWithoutAWord() {
        Puppet ada = inMatch("function handle_input() end");
        play(ada, "go", true);
        assertThat(this.server.state().matchOf(ada.id())).isEmpty();
        assertThat(ada.received("match.finished")).isEmpty();
        assertThat(ada.request("match.list", Map.of()).at("/matches/0/status").asString())
                .isEqualTo("waiting");
        assertThat(errors()).singleElement().asString().contains("in handle_input: it returned nothing, which crashes");
    }

    @Test
    void aZoneWithAMalformedEntityCrashesAlone() {
        Puppet ada = inWorld("function act(id, input, entities) entities.count = input.count end");
        play(ada, "count", 5);
        play(ada, "x", 60);
        assertThat(ada.self().path("x").asInt()).isEqualTo(50);
        assertThat(this.server.state().worldOf(ada.id())).isPresent();
        assertThat(errors()).singleElement().asString().contains("the entity 'count' is not a table");
    }

    @Test
    void aPlaceWhoseInitFailsIsRefused() {
        Puppet ada = start(MATCH, "function init() error('no') end").puppet("ada");
        assertThatIllegalStateException()
                .isThrownBy(() -> ada.enterMatch("default"))
                .withMessageContaining("\"reason\":\"internal\"");
        ada.queue("default");
        advance(3000);
        assertThat(texts(ada, "match.matchmaker_failed", "/reason")).containsExactly("match_start_failed");
        assertThat(errors()).containsExactly("match.lua:1: in init: no");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            function post_tick(n, s) s._vote = { options = {} } return s end | cannot start a vote from a world's _vote
            function post_tick(n, s) s._finished = true return s end       | ignores _finished unless the state's _result is a table
            function generate_world(seed, config) return config.size end   | in generate_world: cannot index config
            function zone_tick(e) game.spatial.query_rect(0, 0, 1, 1) end  | without entities fails on Asobi
            """)
    void whatDoesNothingOnTheRealServerIsNamed(String script, String message) {
        Puppet ada = inWorld(script);
        assertThat(ada.self().path("x").asInt()).isEqualTo(50);
        assertThat(errors()).singleElement().asString().contains(message);
    }
}
