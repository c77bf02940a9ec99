package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaFunction;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A game's files, each compiled once, or again if it changes. No name leads out of the folder. */
final class GameFolder {

    private static final Pattern SEGMENT = Pattern.compile("(?!\\.{1,2}$)[^\\p{Cntrl}\\\\]+");

    private static final Logger logger = System.getLogger(GameFolder.class.getName());

    private static final String MISSING = "";

    /** Globals that every script has before it is read. */
    final Map<String, Long> presets = new HashMap<>();

    private Map<String, Compiled> compiled = new TreeMap<>();

    /** The latest version of each file that has been looked for, whether or not it was found or compiled. */
    private final Map<String, String> versions = new HashMap<>();

    private final @Nullable Path root;

    /** @param root the folder, or {@code null} for the built-in game on the class path */
    GameFolder(@Nullable Path root) {
        this.root = root;
    }

    boolean isBuiltIn() {
        return this.root == null;
    }

    boolean has(String file) {
        return read(file) != null;
    }

    /** The file's path is from the game's folder, with slashes. */
    LuaFunction compile(String file) {
        return this.compiled.computeIfAbsent(file, this::compileNow).body();
    }

    /**
     * Compiles the files that have changed, and says whether the game passed the check. One with a syntax error keeps its last good version, and
     * so do they all if the check fails. They are tried again when any file next changes.
     */
    boolean reload(Runnable check) {
        Map<String, String> seen = Map.copyOf(this.versions);
        this.versions.replaceAll((file, version) -> version(file));
        if (this.versions.equals(seen)) {
            return false;
        }
        Map<String, Compiled> lastGood = this.compiled;
        this.compiled = new TreeMap<>(lastGood);
        boolean whole = true;
        for (Map.Entry<String, Compiled> file : lastGood.entrySet()) {
            String version = this.versions.getOrDefault(file.getKey(), MISSING);
            if (!version.equals(MISSING) && !version.equals(file.getValue().version())) {
                whole &= attempt(() -> this.compiled.put(file.getKey(), compileNow(file.getKey())));
            }
        }
        if (!attempt(check)) {
            this.compiled = lastGood;
            return false;
        }
        if (whole) {
            logger.log(Level.INFO, "Reloaded the game");
        }
        return true;
    }

    private static boolean attempt(Runnable step) {
        try {
            step.run();
            return true;
        } catch (LuaError error) {
            logger.log(Level.WARNING, "The game keeps the last good version: {0}", describe(error));
            return false;
        }
    }

    static String describe(LuaError error) {
        return ((error.position() != null) ? error.position() + ": " : "") + error.getMessage();
    }

    private Compiled compileNow(String file) {
        byte[] source = read(file);
        if (source == null) {
            throw new LuaError("there is no file " + file);
        }
        return new Compiled(LuaFunction.compile(file, source), this.versions.getOrDefault(file, MISSING));
    }

    /** The size tells a file that an editor has emptied from the one that it writes in the same instant. */
    private String version(String file) {
        if (this.root == null) {
            return "built in";
        }
        try {
            BasicFileAttributes attributes = Files.readAttributes(this.root.resolve(file), BasicFileAttributes.class);
            return attributes.lastModifiedTime() + " " + attributes.size();
        } catch (IOException ex) {
            return MISSING;
        }
    }

    private byte @Nullable [] read(String file) {
        for (String segment : file.split("/", -1)) {
            if (!SEGMENT.matcher(segment).matches()) {
                throw new LuaError("'" + file + "' must be a path within the game's folder, with no '.' or '..' in it");
            }
        }
        this.versions.computeIfAbsent(file, this::version);
        try {
            return (this.root != null) ? readFile(this.root, file) : readResource(file);
        } catch (IOException ex) {
            throw new LuaError("cannot read " + file + ": " + ex);
        }
    }

    private static byte @Nullable [] readFile(Path folder, String file) throws IOException {
        Path path = folder.resolve(file);
        if (!Files.isRegularFile(path)) {
            return null;
        }
        if (!path.toRealPath().startsWith(folder.toRealPath())) {
            throw new LuaError(file + " is a link to a file outside the game's folder");
        }
        return Files.readAllBytes(path);
    }

    private static byte @Nullable [] readResource(String file) throws IOException {
        try (InputStream in = GameFolder.class.getResourceAsStream("/" + Game.BUILT_IN + "/" + file)) {
            return (in != null) ? in.readAllBytes() : null;
        }
    }

    private record Compiled(LuaFunction body, String version) {}
}
