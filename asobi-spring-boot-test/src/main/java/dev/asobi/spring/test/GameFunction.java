package dev.asobi.spring.test;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A function of a script's {@code game} table that a test supplies. It runs on the server's thread, so it must not block.
 *
 * <p>An extension's functions raise an error that names them until the test supplies them.
 *
 * <p>A supplied function reaches scripts that are already running, and can replace a built-in function too.
 */
@FunctionalInterface
public interface GameFunction {

    /**
     * Returns what the script gets, which Jackson writes with snake_case property names; {@code null} gives nil. Most of
     * Asobi's own functions return an object with {@code ok} or {@code error}.
     *
     * @param args the script's arguments, with nil as JSON's null
     * @throws Exception to raise an error in the script
     */
    @Nullable
    Object call(List<JsonNode> args) throws Exception;
}
