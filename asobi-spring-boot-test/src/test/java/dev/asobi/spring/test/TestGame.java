package dev.asobi.spring.test;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Plays a game that a test writes, in virtual time. Its scripts add to, or override, the smallest that will run. */
abstract class TestGame {

    static final String MATCH = """
            match_size, max_players, quick_play, listed = 1, 4, true, true
            function init() return { players = {}, ticks = 0 } end
            function join(id, state) state.players[id] = true return state end
            function leave(id, state) state.players[id] = nil return state end
            function handle_input(id, input, state) return state end
            function tick(state) state.ticks = state.ticks + 1 return state end
            function get_state(id, state) return state end
            """;

    static final String WORLD = """
            game_type, match_size, max_players, grid_size, zone_size = "world", 1, 8, 3, 100
            function init() return {} end
            function join(id, state) return state end
            function leave(id, state) return state end
            function spawn_position() return { x = 50, y = 50 } end
            function zone_tick(entities, zone) return entities, zone end
            function post_tick(tick, state) return state end
            function act(id, input, entities) end
            function handle_input(id, input, entities)
                entities[id].x = input.x or entities[id].x
                act(id, input, entities)
                return entities
            end
            """;

    @TempDir
    Path folder;

    EmbeddedAsobiServer server;

    @AfterEach
    void closeServer() {
        if (this.server != null) {
            this.server.close();
        }
    }

    Puppet inMatch(String script) {
        return start(MATCH, script).puppet("ada").enterMatch("default");
    }

    Puppet inWorld(String script) {
        Puppet ada = start(WORLD, script).puppet("ada").enterWorld("default");
        advance(150);
        return ada;
    }

    /** The script's first line is line 1 of {@code match.lua}. */
    EmbeddedAsobiServer start(String base, String script) {
        write("base.lua", base);
        write("match.lua", "require('base') " + script);
        this.server = EmbeddedAsobiServer.builder()
                .game(this.folder)
                .virtualTime(true)
                .start();
        return this.server;
    }

    void write(String file, String text) {
        try {
            Files.createDirectories(this.folder.resolve(file).getParent());
            Files.writeString(this.folder.resolve(file), text);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    /** Sends input, and lets two broadcasts pass. */
    void play(Puppet puppet, String key, Object value) {
        puppet.input(Map.of(key, value));
        advance(300);
    }

    void advance(long millis) {
        this.server.advance(Duration.ofMillis(millis));
    }

    /** The errors so far, which then no longer fail the test. */
    List<String> errors() {
        return this.server.expectScriptError("").state().scriptErrors().stream()
                .map(String::valueOf)
                .toList();
    }

    static List<String> texts(Puppet puppet, String type, String pointer) {
        return puppet.received(type).stream()
                .map((payload) -> payload.at(pointer).toString().replace("\"", ""))
                .toList();
    }
}
