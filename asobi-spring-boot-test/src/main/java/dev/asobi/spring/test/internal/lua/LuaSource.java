package dev.asobi.spring.test.internal.lua;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** Compiles a file to a function, which any number of sandboxes can run. */
public final class LuaSource {

    private LuaSource() {}

    /** @throws LuaError with the position of a syntax error */
    public static LuaFunction compile(String file, byte[] source) {
        Lexer lexer = new Lexer(file, new String(source, StandardCharsets.ISO_8859_1));
        try {
            return Statements.function(lexer, new Scope(null, true, ""), List.of(), Lexer.END)
                    .instantiate(new Frame.Variable[0]);
        } catch (StackOverflowError ex) {
            throw new LuaError("the source is nested too deeply").at(lexer.position());
        }
    }
}
