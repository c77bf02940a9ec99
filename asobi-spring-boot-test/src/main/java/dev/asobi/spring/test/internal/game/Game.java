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

    private final GameFolder folder;

    private Map<String, Mode> modes;

    private final boolean guestAuth;

    private final String registration;

    private Game(GameFolder folder) {
        this.folder = folder;

        Declarations config = readConfig();
        this.guestAuth = config.flag("guest_auth", false);
        this.registration = config.choice("registration", "open", "oauth_only", "closed");
        this.modes = readModes(config);
    }

    private Declarations readConfig() {
        boolean lone = !this.folder.has(CONFIG);
        if (lone && !this.folder.has(LONE_SCRIPT)) {
            throw new LuaError("it has neither " + CONFIG + " nor " + LONE_SCRIPT);
        }
        return new Declarations(new ScriptFile(this.folder, lone ? LONE_SCRIPT : CONFIG));
    }

    private Map<String, Mode> readModes(Declarations config) {
        if (config.file.path.equals(LONE_SCRIPT)) {
            return Map.of("default", Mode.read("default", config));
        }
        if (!(config.returned instanceof LuaTable manifest)) {
            throw new LuaError(CONFIG + " must return a table such as { arena = \"arena.lua\" }");
        }
        Map<String, Mode> modes = new LinkedHashMap<>();
        manifest.forEach((key, value) -> {
            if (!(key instanceof String name && value instanceof String script)) {
                throw new LuaError(CONFIG + " must give each mode's name the path of its script, unlike for " + key);
            }
            ScriptFile file = new ScriptFile(this.folder, Lua.textOf(script));
            modes.put(Lua.textOf(name), Mode.read(Lua.textOf(name), new Declarations(file)));
        });
        return modes;
    }

    /** Takes up the files that have changed, and says whether it did. As on the real server, who may sign up stays as it was. */
    public boolean reload() {
        return this.folder.reload(() -> this.modes = readModes(readConfig()));
    }

    public static Game builtIn(@Nullable Duration matchDuration) {
        GameFolder folder = new GameFolder(null);
        if (matchDuration != null) {
            folder.presets.put("match_duration_ms", matchDuration.toMillis());
        }
        return new Game(folder);
    }

    /** @throws IllegalArgumentException with the file and line, if the game cannot be played */
    public static Game load(Path folder) {
        String problem = "Cannot play the game in " + folder.toAbsolutePath().normalize() + ": ";
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(problem
                    + (Files.exists(folder) ? "it is a file, and a game is a folder" : "there is no such folder"));
        }
        try {
            return new Game(new GameFolder(folder));
        } catch (LuaError error) {
            throw new IllegalArgumentException(problem
                    + GameFolder.describe(error)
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
        return this.folder.isBuiltIn();
    }
}
