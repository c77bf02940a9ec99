package dev.asobi.spring.test.internal.lua;

import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function, written in Lua or in Java. As in Luerl, two closures of the same code and variables are equal. */
public final class LuaFunction implements Comparable<LuaFunction> {

    /** Identifies its code, the same in every run. */
    final long id;

    /** Has gaps where the function's own locals go. */
    final Frame.@Nullable Variable[] captured;

    final Body body;

    /** What a message calls it. */
    String name = "function";

    LuaFunction(long id, Frame.@Nullable Variable[] captured, Body body) {
        this.id = id;
        this.captured = captured;
        this.body = body;
    }

    /**
     * Compiles a file to a function, which any number of sandboxes can run.
     *
     * @throws LuaError with the position of a syntax error
     */
    public static LuaFunction compile(String file, byte[] source) {
        Lexer lexer = new Lexer(file, new String(source, StandardCharsets.ISO_8859_1));
        try {
            return Statements.function(lexer, new Scope(null, true, ""), List.of(), Lexer.END)
                    .instantiate(new Frame.Variable[0]);
        } catch (StackOverflowError ex) {
            throw new LuaError("the source is nested too deeply").at(lexer.position());
        }
    }

    /** Makes a function of the server's. It runs on the thread that called the script, however deep the recursion. */
    public static LuaFunction of(String name, Body body) {
        return builtIn(name, (vm, args) -> vm.stack.onCallingThread(() -> body.call(vm, args)));
    }

    static LuaFunction builtIn(String name, Body body) {
        LuaFunction function = new LuaFunction(name.hashCode(), new Frame.Variable[0], body);
        function.name = name.substring(name.indexOf('.') + 1);
        return function;
    }

    @Override
    public int compareTo(LuaFunction other) {
        return (this.id != other.id)
                ? Long.compare(this.id, other.id)
                : Long.compare(newestVariable(), other.newestVariable());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LuaFunction function && compareTo(function) == 0;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(this.id + newestVariable());
    }

    private long newestVariable() {
        long newest = 0;
        for (Frame.Variable variable : this.captured) {
            newest = (variable != null) ? Math.max(newest, variable.serial) : newest;
        }
        return newest;
    }

    /** Takes any number of values, and returns any number. */
    @FunctionalInterface
    public interface Body {

        Object[] call(LuaVm vm, Object[] args);
    }
}
