package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaFunction;
import dev.asobi.spring.test.internal.lua.LuaSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A game's files, each compiled once. No name leads out of the folder. */
final class GameFolder {

    private static final Pattern SEGMENT = Pattern.compile("(?!\\.{1,2}$)[^\\p{Cntrl}\\\\]+");

    private final Map<String, LuaFunction> compiled = new HashMap<>();

    private final Reader reader;

    private GameFolder(Reader reader) {
        this.reader = reader;
    }

    static GameFolder onClassPath(String folder) {
        return new GameFolder((file) -> {
            try (InputStream in = GameFolder.class.getResourceAsStream("/" + folder + "/" + file)) {
                return (in != null) ? in.readAllBytes() : null;
            }
        });
    }

    static GameFolder at(Path folder) {
        return new GameFolder((file) -> {
            Path path = folder.resolve(file);
            if (!Files.isRegularFile(path)) {
                return null;
            }
            if (!path.toRealPath().startsWith(folder.toRealPath())) {
                throw new LuaError(file + " is a link to a file outside the game's folder");
            }
            return Files.readAllBytes(path);
        });
    }

    boolean has(String file) {
        return read(file) != null;
    }

    /** The file's path is from the game's folder, with slashes. */
    LuaFunction compile(String file) {
        return this.compiled.computeIfAbsent(file, (key) -> {
            byte[] source = read(file);
            if (source == null) {
                throw new LuaError("there is no file " + file);
            }
            return LuaSource.compile(file, source);
        });
    }

    private byte @Nullable [] read(String file) {
        for (String segment : file.split("/", -1)) {
            if (!SEGMENT.matcher(segment).matches()) {
                throw new LuaError("'" + file + "' must be a path within the game's folder, with no '.' or '..' in it");
            }
        }
        try {
            return this.reader.read(file);
        } catch (IOException ex) {
            throw new LuaError("cannot read " + file + ": " + ex);
        }
    }

    @FunctionalInterface
    private interface Reader {

        byte @Nullable [] read(String file) throws IOException;
    }
}
