package dev.asobi.spring.test.internal.lua;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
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

    /** Adds a function from one float to another, which fails if the result is not finite. */
    Library floatFunction(String name, DoubleUnaryOperator body) {
        return function(name, (args) -> Numbers.finite(body.applyAsDouble(args.real(0))));
    }

    LuaTable copyTo(LuaTable table) {
        this.members.forEach(table::set);
        return table;
    }

    static LuaFunction wrap(String name, Function<Args, Object> body) {
        return LuaFunction.builtIn(name, (vm, values) -> {
            try {
                Object result = body.apply(new Args(vm, name, values, 0));
                return (result instanceof Object[] results) ? results : new Object[] {result};
            } catch (ArithmeticException ex) {
                throw LuaError.fatal("in " + name + ", " + Lua.NOT_FINITE);
            }
        });
    }

    /**
     * The arguments of one call, counted from 0.
     *
     * @param skipped how many of the call's arguments come before these
     */
    record Args(LuaVm vm, String function, Object[] values, int skipped) {

        int count() {
            return this.values.length;
        }

        /** An argument that can be nil, but must be given. */
        Object value(int index) {
            return require(index, "given", (index < count()) ? get(index) : null);
        }

        Object get(int index) {
            return Lua.at(this.values, index);
        }

        /** Fills in the optional arguments, if the required ones are there. Luerl's messages show them too. */
        Args withDefaults(int required, Object... defaults) {
            if (count() < required || count() >= required + defaults.length) {
                return this;
            }
            Object[] all = Arrays.copyOf(this.values, required + defaults.length);
            System.arraycopy(defaults, count() - required, all, count(), all.length - count());
            return new Args(this.vm, this.function, all, this.skipped);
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
            return require(index, "a number", Numbers.of(get(index)));
        }

        double real(int index) {
            return number(index).doubleValue();
        }

        Number wholeNumber(int index) {
            return require(index, "a whole number", Numbers.integerOf(get(index)));
        }

        /** A count or a position. One that is huge is cut to what still leaves room for arithmetic. */
        long integer(int index) {
            Number number = wholeNumber(index);
            return (Math.abs(number.doubleValue()) < 0x1p62)
                    ? number.longValue()
                    : (long) Math.copySign(0x1p62, number.doubleValue());
        }

        /** In Luerl, nil does not stand for an argument that is left out. */
        long integer(int index, long otherwise) {
            return (index < count()) ? integer(index) : otherwise;
        }

        long integerWithin(int index, long least, long most) {
            long value = integer(index);
            if (value < least || value > most) {
                throw bad(index, (most == Long.MAX_VALUE) ? "at least " + least : "from " + least + " to " + most);
            }
            return value;
        }

        LuaError bad(int index, String expected) {
            Object value = get(index);
            String hint = (value == Lua.NIL && index > 0 && index < count())
                    ? LuaError.differs("nil does not stand for an optional argument", "leave it out or give a value")
                    : "";
            return failure("argument " + (this.skipped + index + 1) + " of " + this.function + " must be " + expected
                    + ", but is "
                    + ((index >= count()) ? "missing" : (value instanceof Number) ? value : Lua.typeOf(value)) + hint);
        }

        LuaError error(String predicate) {
            return failure(this.function + " " + predicate);
        }

        private LuaError failure(String message) {
            if (count() == 0 && this.function.matches("utf8.*|bit32.bnot|string.byte")) {
                return LuaError.fatal(message);
            }
            return new LuaError(message)
                    .caughtAsBadArgument(this.function.substring(this.function.indexOf('.') + 1), this.values);
        }

        private <T> T require(int index, String expected, @Nullable T value) {
            if (value == null) {
                throw bad(index, expected);
            }
            return value;
        }
    }
}
