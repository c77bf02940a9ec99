package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What running scripts keep and lose here is what they do on Asobi 0.97.0 after the same edits. */
class ScriptReloadTests extends TestGame {

    private static final String COUNTERS = """
            local lib, own = require("lib"), 0
            reset, kept = 0, kept or 0
            function act(id, input, entities)
                own, reset, kept = own + 1, reset + 1, kept + 1
                entities[id].n = (entities[id].n or 0) + 1
                game.send(id, "V1 lib" .. lib.v .. " own" .. own .. " reset" .. reset .. " kept" .. kept .. " n" .. entities[id].n)
            end
            """;

    private final Logger logger = Logger.getLogger("dev.asobi.spring.test.internal.game.GameFolder");

    private long edits;

    @AfterEach
    void restoreLogger() {
        this.logger.setFilter(null);
    }

    @Test
    void aZoneKeepsItsEntitiesAndGlobalsAndLosesItsLocals() throws IOException {
        write("lib.lua", "return { v = 1 }");
        Puppet ada = inWorld(COUNTERS);
        this.server.reloadChangedScripts();
        assertThat(answer(ada)).isEqualTo("V1 lib1 own1 reset1 kept1 n1");

        edit("lib.lua", "return { v = 2 }");
        assertThat(answer(ada)).isEqualTo("V1 lib1 own2 reset2 kept2 n2");

        editScript(COUNTERS.replace("V1", "V2"));
        assertThat(answer(ada)).isEqualTo("V2 lib2 own1 reset1 kept3 n3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"oops oops", "reset = 100 error('oops')", "post_tick = nil"})
    void aBrokenScriptLeavesTheLastGoodOneToOldAndNewWorlds(String fault) throws IOException {
        write("lib.lua", "return { v = 1 }");
        Puppet ada = inWorld(COUNTERS);
        this.server.reloadChangedScripts();
        answer(ada);

        List<String> log = new ArrayList<>();
        this.logger.setFilter((record) -> log.add(new SimpleFormatter().formatMessage(record)));

        editScript(COUNTERS.replace("V1", "V2") + fault);
        assertThat(answer(ada)).isEqualTo("V1 lib1 own2 reset2 kept2 n2");
        Puppet bob = this.server.puppet("bob");
        bob.request("world.create", Map.of("mode", "default"));
        assertThat(answer(bob)).isEqualTo("V1 lib1 own1 reset1 kept1 n1");
        assertThat(log).singleElement().asString().contains("keeps the last good version: match.lua");

        editScript(COUNTERS.replace("V1", "V3"));
        assertThat(answer(ada)).isEqualTo("V3 lib1 own1 reset1 kept3 n3");
    }

    @Test
    void aMatchKeepsItsState() throws IOException {
        Puppet ada = inMatch("");
        this.server.reloadChangedScripts();
        advance(1000);

        editScript("function tick(state) state.stopped_at = state.ticks return state end");

        assertThat(ada.matchState().path("stopped_at").asInt()).isGreaterThanOrEqualTo(10);
    }

    @Test
    void aWorldTakesNewTemplatesAndANewPostTick() throws IOException {
        String script = """
                function spawn_templates() return { wolf = { type = "npc" } } end
                function act(id) game.send(id, tostring(game.zone.spawn("wolf", 1, 1)) .. " " .. tostring(game.zone.spawn("bear", 1, 1))) end
                """;
        Puppet ada = inWorld(script);
        this.server.reloadChangedScripts();

        editScript(script.replace("wolf =", "bear =") + "function post_tick(n, s) game.broadcast('new') return s end");

        assertThat(answer(ada)).isEqualTo("false true");
        assertThat(ada.received("world.new")).isNotEmpty();
    }

    @Test
    void aQueueOutlastsANewMatchSize() throws IOException {
        Puppet ada = start(MATCH, "match_size = 2").puppet("ada");
        this.server.reloadChangedScripts();
        ada.queue("default");

        editScript("match_size = 1");
        advance(2000);

        assertThat(ada.received("match.matched")).hasSize(1);
    }

    @Test
    void aModeCanBeListedBeforeItsScriptIsWritten() throws IOException {
        Puppet ada = start(MATCH, "").puppet("ada");
        this.server.reloadChangedScripts();

        edit("config.lua", "return { duel = 'duel.lua' }");
        edit("duel.lua", MATCH);

        assertThatIllegalStateException()
                .isThrownBy(() -> ada.enterMatch("default"))
                .withMessageContaining("not_found");
        assertThat(ada.enterMatch("duel").matchId()).isNotNull();
    }

    private void editScript(String script) throws IOException {
        edit("match.lua", "require('base') " + script);
    }

    /** In virtual time, two edits could otherwise fall within the file system's resolution. */
    private void edit(String file, String text) throws IOException {
        write(file, text);
        Files.setLastModifiedTime(this.folder.resolve(file), FileTime.fromMillis(++this.edits * 2000));
        advance(500);
    }

    private String answer(Puppet puppet) {
        play(puppet, "ask", true);
        List<String> messages = texts(puppet, "game.message", "/message");
        return messages.get(messages.size() - 1);
    }
}
