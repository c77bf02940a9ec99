package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.lua.Lua;
import dev.asobi.spring.test.internal.lua.LuaError;
import dev.asobi.spring.test.internal.lua.LuaFunction;
import dev.asobi.spring.test.internal.lua.LuaVm;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** The globals that a script sets when it is first read. As on the real server, an unusable one counts as unset. */
final class Declarations {

    private static final Logger logger = System.getLogger(Declarations.class.getName());

    final ScriptFile file;

    private final LuaVm vm;

    /** What the file itself returned. */
    final Object returned;

    Declarations(ScriptFile file) {
        this.file = file;
        this.vm = file.newSandbox(new SplittableRandom(0), () -> 0, () -> 0);
        this.returned = Lua.at(this.vm.call(file.body(), Callback.LOAD.reductions(), Callback.LOAD.heapWords()), 0);
    }

    Object get(String name) {
        return this.vm.globals().get(name);
    }

    boolean flag(String name, boolean otherwise) {
        return (Boolean) read(name, "true or false", Boolean.class::isInstance, otherwise);
    }

    /** The first choice is the default. */
    String choice(String name, String... choices) {
        return (String) read(name, "one of " + List.of(choices), List.of(choices)::contains, choices[0]);
    }

    int integer(String name, int least, int otherwise) {
        Predicate<Object> usable = (value) -> value instanceof Number number && number.longValue() >= least;
        return (int) ((Number) read(name, "a number of at least " + least, usable, otherwise)).doubleValue();
    }

    double fraction(String name) {
        Predicate<Object> usable =
                (value) -> value instanceof Number number && number.doubleValue() >= 0 && number.doubleValue() <= 1;
        return ((Number) read(name, "from 0 to 1", usable, 0)).doubleValue();
    }

    void require(String role, List<Callback> callbacks) {
        List<String> missing = callbacks.stream()
                .map((callback) -> callback.function)
                .filter((function) -> !(get(function) instanceof LuaFunction))
                .toList();
        if (!missing.isEmpty()) {
            throw new LuaError(this.file.path + " has no global function " + String.join(" or ", missing) + ", which "
                    + role + " needs");
        }
    }

    private Object read(String name, String expected, Predicate<Object> usable, Object otherwise) {
        Object value = get(name);
        if (usable.test(value)) {
            return value;
        }
        if (value != Lua.NIL && !value.equals(Long.valueOf(0))) {
            logger.log(Level.WARNING, "Asobi ignores {0} in {1}, since it is not {2}", name, this.file.path, expected);
        }
        return otherwise;
    }
}
