package dev.asobi.spring.test.internal.lua;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One sandbox, with its own globals. Each call either completes or is undone. */
public final class LuaVm {

    final Environment environment;

    /** The line that is running. */
    LuaError.@Nullable Position position;

    private final List<Runnable> undoLog = new ArrayList<>();

    private long serial;

    private long serialAtCall;

    private long stepsLeft;

    private final LuaTable globals = new LuaTable(this);

    final LuaTable stringMetatable = new LuaTable(this);

    LuaTable modules = new LuaTable(this);

    public LuaVm(Environment environment) {
        this.environment = environment;
        BaseLibrary.LIBRARY.copyTo(this.globals);
        this.globals
                .set("_G", this.globals)
                .set("math", MathLibrary.MATH.copyTo(new LuaTable(this)))
                .set("bit32", MathLibrary.BIT32.copyTo(new LuaTable(this)))
                .set("os", OsLibrary.LIBRARY.copyTo(new LuaTable(this)))
                .set("string", StringLibrary.STRING.copyTo(new LuaTable(this)))
                .set("utf8", StringLibrary.UTF8.copyTo(new LuaTable(this)))
                .set("table", TableLibrary.LIBRARY.copyTo(new LuaTable(this)));
        this.stringMetatable.set("__index", this.globals.get("string"));
    }

    public LuaTable globals() {
        return this.globals;
    }

    /**
     * Calls a function, and stops it after so many steps: statements, calls and turns of a loop.
     *
     * @throws LuaError after undoing all that the call wrote
     */
    public Object[] call(Object function, long steps, Object... args) {
        this.undoLog.clear();
        this.serialAtCall = this.serial;
        this.stepsLeft = steps;
        this.position = null;
        try {
            return Operators.call(this, function, args);
        } catch (RuntimeException | StackOverflowError ex) {
            undo();
            throw asError(ex).at(this.position);
        }
    }

    /** Makes {@code require} run each module again. */
    public void forgetModules() {
        this.modules = new LuaTable(this);
    }

    /** Takes back what the last call wrote to tables and variables. */
    public void undo() {
        for (int i = this.undoLog.size() - 1; i >= 0; i--) {
            this.undoLog.get(i).run();
        }
        this.undoLog.clear();
    }

    /** The line that is running, or that ran last. */
    public LuaError.@Nullable Position position() {
        return this.position;
    }

    long nextSerial() {
        return ++this.serial;
    }

    /** What the running call made itself needs no undoing. */
    boolean predatesCall(long serial) {
        return serial <= this.serialAtCall;
    }

    void onUndo(Runnable action) {
        this.undoLog.add(action);
    }

    void spend(long steps) {
        this.stepsLeft -= steps;
        if (this.stepsLeft < 0) {
            throw new LuaError(LuaError.Kind.OUT_OF_STEPS, "it ran too long and was stopped: is this an endless loop?");
        }
    }

    private static LuaError asError(Throwable failure) {
        if (failure instanceof LuaError error) {
            return error;
        }
        return new LuaError(
                (failure instanceof StackOverflowError) ? "calls are nested too deeply" : failure.toString());
    }

    /**
     * All that a sandbox sees of the outside.
     *
     * @param modules finds what {@code require} names, or throws a {@link LuaError}
     */
    public record Environment(
            RandomGenerator random,
            LongSupplier epochMillis,
            LongSupplier uptimeMillis,
            Function<String, LuaFunction> modules) {}
}
