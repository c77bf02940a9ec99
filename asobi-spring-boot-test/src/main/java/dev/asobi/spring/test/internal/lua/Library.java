package dev.asobi.spring.test.internal.lua;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table of the standard library, of which each sandbox gets a copy. */
final class Library {

    private final Map<String, Object> members = new TreeMap<>();

    private final String prefix;

    Library(String prefix) {
        this.prefix = prefix;
    }

    Library constant(String name, Object value) {
        this.members.put(name, value);
        return this;
    }

    /** Adds a function. It returns one value, or an array of any number. */
    Library function(String name, Function<Args, Object> body) {
        return constant(name, wrap(this.prefix + name, body));
    }

    LuaTable copyTo(LuaTable table) {
        this.members.forEach(table::set);
        return table;
    }

    static LuaFunction wrap(String name, Function<Args, Object> body) {
        return LuaFunction.of(name, (vm, values) -> {
            Object result = body.apply(new Args(vm, name, values));
            return (result instanceof Object[] results) ? results : new Object[] {result};
        });
    }

    /** The arguments of one call, counted from 0. */
    record Args(LuaVm vm, String function, Object[] values) {

        Object get(int index) {
            return Lua.at(this.values, index);
        }

        boolean has(int index) {
            return get(index) != Lua.NIL;
        }

        Object[] from(int index) {
            return Arrays.copyOfRange(this.values, Math.min(index, this.values.length), this.values.length);
        }

        LuaTable table(int index) {
            return require(index, "a table", (get(index) instanceof LuaTable table) ? table : null);
        }

        String string(int index) {
            return require(index, "a string", Lua.stringOf(get(index)));
        }

        Number number(int index) {
            return require(index, "a number", Lua.numberOf(get(index)));
        }

        double real(int index) {
            return number(index).doubleValue();
        }

        long integer(int index) {
            return require(index, "a whole number", Lua.integerOf(get(index)));
        }

        long integer(int index, long otherwise) {
            return has(index) ? integer(index) : otherwise;
        }

        LuaError bad(int index, String expected) {
            Object value = get(index);
            return new LuaError("argument " + (index + 1) + " of " + this.function + " must be " + expected
                    + ", but is " + ((value instanceof Number) ? value : Lua.typeOf(value)));
        }

        private <T> T require(int index, String expected, @Nullable T value) {
            if (value == null) {
                throw bad(index, expected);
            }
            return value;
        }
    }
}
