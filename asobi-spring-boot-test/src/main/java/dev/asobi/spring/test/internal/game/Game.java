package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A game's modes, and who may sign up for it. */
public final class Game {

    /** Where the built-in game is on the class path. */
    public static final String BUILT_IN = "dev/asobi/spring/test/demo";

    static final String CONFIG = "config.lua";

    private static final String LONE_SCRIPT = "match.lua";

    private final Map<String, Mode> modes = new LinkedHashMap<>();

    private final boolean guestAuth;

    private final String registration;

    private final boolean builtIn;

    private Game(GameFolder folder, Map<String, Long> presets, boolean builtIn) {
        boolean lone = !folder.has(CONFIG);
        if (lone && !folder.has(LONE_SCRIPT)) {
            throw new LuaError("it has neither " + CONFIG + " nor " + LONE_SCRIPT);
        }
        Declarations config = new Declarations(new ScriptFile(folder, lone ? LONE_SCRIPT : CONFIG, presets));
        this.guestAuth = config.flag("guest_auth", false);
        this.registration = config.choice("registration", "open", "oauth_only", "closed");
        this.builtIn = builtIn;
        if (lone) {
            this.modes.put("default", Mode.read("default", config));
        } else if (config.returned() instanceof LuaTable manifest) {
            manifest.forEach((key, value) -> {
                if (!(key instanceof String name && value instanceof String script)) {
                    throw new LuaError(
                            CONFIG + " must give each mode's name the path of its script, unlike for " + key);
                }
                ScriptFile file = new ScriptFile(folder, Lua.textOf(script), presets);
                this.modes.put(Lua.textOf(name), Mode.read(Lua.textOf(name), new Declarations(file)));
            });
        } else {
            throw new LuaError(CONFIG + " must return a table such as { arena = \"arena.lua\" }");
        }
    }

    public static Game builtIn(@Nullable Duration matchDuration) {
        return new Game(
                GameFolder.onClassPath(BUILT_IN),
                (matchDuration != null) ? Map.of("match_duration_ms", matchDuration.toMillis()) : Map.of(),
                true);
    }

    /** @throws IllegalArgumentException with the file and line, if the game cannot be played */
    public static Game load(Path folder) {
        String problem = "Cannot play the game in " + folder.toAbsolutePath().normalize() + ": ";
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(problem
                    + (Files.exists(folder) ? "it is a file, and a game is a folder" : "there is no such folder"));
        }
        try {
            return new Game(GameFolder.at(folder), Map.of(), false);
        } catch (LuaError error) {
            throw new IllegalArgumentException(problem
                    + ((error.position() != null) ? error.position() + ": " : "")
                    + error.getMessage()
                    + (error.getMessage().startsWith("cannot index game,")
                            ? ". Asobi first reads a script without its game table, so use that in callbacks only"
                            : ""));
        }
    }

    public @Nullable Mode mode(String name) {
        return this.modes.get(name);
    }

    public Collection<Mode> modes() {
        return this.modes.values();
    }

    public boolean admitsGuests() {
        return this.guestAuth;
    }

    /** One of {@code open}, {@code oauth_only} and {@code closed}. */
    public String registration() {
        return this.registration;
    }

    public boolean isBuiltIn() {
        return this.builtIn;
    }
}
