package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaTable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A game mode, as its script's globals declare it.
 *
 * @param world the rules of its worlds, or {@code null} if it is played in matches
 */
public record Mode(
        String name,
        ScriptFile script,
        int matchSize,
        int minPlayers,
        int maxPlayers,
        boolean listed,
        boolean quickPlay,
        boolean skillBased,
        boolean sharedState,
        @Nullable WorldRules world,
        @Nullable Bots bots) {

    /** The most bots in one match. */
    public static final int MAX_BOTS = 64;

    static Mode read(String name, Declarations globals) {
        int matchSize = globals.integer("match_size", 1, 0);
        if (matchSize == 0) {
            throw new LuaError(globals.file.path + " must set the global match_size to a number of at least 1");
        }
        boolean world = globals.choice("game_type", "match", "world").equals("world");
        globals.require(world ? "a world" : "a match", world ? Callback.REQUIRED_OF_WORLD : Callback.REQUIRED_OF_MATCH);
        return new Mode(
                name,
                globals.file,
                matchSize,
                globals.integer("min_players", 1, matchSize),
                globals.integer("max_players", 1, matchSize),
                globals.flag("listed", world),
                globals.flag("quick_play", world),
                globals.choice("strategy", "fill", "skill_based").equals("skill_based"),
                globals.choice("state_strategy", "per_player", "shared").equals("shared"),
                world ? WorldRules.read(globals) : null,
                Bots.read(globals, matchSize));
    }

    /**
     * The server's own bots.
     *
     * @param fillTo how long they make a queue, or 0 if they stay out of it
     */
    public record Bots(ScriptFile script, int fillTo, List<String> names) {

        private static final List<String> NAMES = List.of("Spark", "Blitz", "Volt", "Neon", "Pulse");

        private static @Nullable Bots read(Declarations globals, int matchSize) {
            if (!(globals.get("bots") instanceof LuaTable bots && bots.get("script") instanceof String path)) {
                return null;
            }
            Declarations script = new Declarations(globals.file.sibling(Lua.textOf(path)));
            script.require("a bot", List.of(Callback.THINK));
            List<String> names = new ArrayList<>(NAMES);
            if (script.get("names") instanceof LuaTable own) {
                names.clear();
                own.forEach((index, name) -> {
                    if (name instanceof String text) {
                        names.add(Lua.textOf(text));
                    }
                });
            }
            int wanted = (bots.get("min_players") instanceof Number least && least.intValue() > 0)
                    ? least.intValue()
                    : matchSize;
            return new Bots(
                    script.file, Boolean.FALSE.equals(bots.get("enabled")) ? 0 : Math.min(wanted, MAX_BOTS), names);
        }
    }
}
