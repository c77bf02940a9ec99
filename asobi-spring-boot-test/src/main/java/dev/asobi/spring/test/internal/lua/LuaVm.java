package dev.asobi.spring.test.internal.lua;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    final Budget budget = new Budget();

    final CallStack stack = new CallStack();

    private final Map<String, LuaError> warnings = new LinkedHashMap<>();

    private final LuaTable globals = new LuaTable(this);

    /** The metatable of all strings, numbers and so on, by the name of the type. */
    final LuaTable typeMetatables = new LuaTable(this);

    LuaTable modules = new LuaTable(this);

    public LuaVm(Environment environment) {
        this.environment = environment;
        BaseLibrary.LIBRARY.copyTo(this.globals);
        this.globals
                .set("_G", this.globals)
                .set("math", MathLibrary.LIBRARY.copyTo(new LuaTable(this)))
                .set("bit32", Bit32Library.LIBRARY.copyTo(new LuaTable(this)))
                .set("debug", BaseLibrary.DEBUG.copyTo(new LuaTable(this)))
                .set("os", OsLibrary.LIBRARY.copyTo(new LuaTable(this)))
                .set("string", StringLibrary.LIBRARY.copyTo(new LuaTable(this)))
                .set("utf8", Utf8Library.LIBRARY.copyTo(new LuaTable(this)))
                .set("table", TableLibrary.LIBRARY.copyTo(new LuaTable(this)));
        this.typeMetatables.set("string", new LuaTable(this).set("__index", this.globals.get("string")));
    }

    public LuaTable globals() {
        return this.globals;
    }

    /**
     * Calls a function, and stops it at the limits of its {@link Budget}.
     *
     * @throws LuaError after undoing all that the call wrote
     */
    public Object[] call(Object function, long reductions, long words, Object... args) {
        this.undoLog.clear();
        this.serialAtCall = this.serial;
        this.budget.start(reductions, words, List.of(this.globals, this.modules, this.typeMetatables, args));
        this.position = null;
        try {
            return Operators.call(this, function, args);
        } catch (RuntimeException | StackOverflowError ex) {
            undo();
            throw asError(ex).at(this.position);
        } finally {
            this.budget.stop();
        }
    }

    /** Makes {@code require} run each module again. */
    public void forgetModules() {
        this.modules = new LuaTable(this);
    }

    /** Notes a mistake that does not stop the call. Only the first at each line is kept. */
    public void warn(String message) {
        this.warnings.putIfAbsent(String.valueOf(this.position), new LuaError(message).at(this.position));
    }

    public List<LuaError> takeWarnings() {
        List<LuaError> taken = this.warnings.isEmpty() ? List.of() : List.copyOf(this.warnings.values());
        this.warnings.clear();
        return taken;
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

    private static LuaError asError(Throwable failure) {
        if (failure instanceof LuaError error) {
            return error;
        }
        return new LuaError(
                (failure instanceof StackOverflowError)
                        ? "calls or metatables are nested too deeply"
                        : failure.toString());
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
