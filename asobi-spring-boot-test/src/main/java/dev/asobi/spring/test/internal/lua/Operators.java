package dev.asobi.spring.test.internal.lua;

import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Lua's operators, with their metamethods. */
final class Operators {

    /** About what the server's limit on a call's memory allows. */
    private static final int MAX_STRING_BYTES = 40_000_000;

    private static final int BYTES_PER_STEP = 256;

    private Operators() {}

    static Object[] call(LuaVm vm, Object target, Object... args) {
        vm.spend(1);
        if (target instanceof LuaFunction function) {
            return function.body.call(vm, args);
        }
        Object handler = metamethod(vm, target, "__call");
        if (handler == Lua.NIL) {
            throw new LuaError("cannot call a " + Lua.typeOf(target) + " value");
        }
        return call(vm, handler, prepend(target, args));
    }

    /** The name is the source's for the target, for the message. */
    static Object index(LuaVm vm, Object target, Object key, String name) {
        Object value = (target instanceof LuaTable table) ? table.get(key) : Lua.NIL;
        if (value != Lua.NIL) {
            return value;
        }
        Object handler = metamethod(vm, target, "__index");
        if (handler == Lua.NIL) {
            requireTable(target, name);
            return Lua.NIL;
        }
        return (handler instanceof LuaFunction) ? first(vm, handler, target, key) : index(vm, handler, key, name);
    }

    static void assign(LuaVm vm, Object target, Object key, Object value, String name) {
        LuaTable table = requireTable(target, name);
        Object handler = metamethod(vm, table, "__newindex");
        if (handler == Lua.NIL || table.get(key) != Lua.NIL) {
            table.set(key, value);
        } else if (handler instanceof LuaFunction) {
            call(vm, handler, table, key, value);
        } else {
            assign(vm, handler, key, value, name);
        }
    }

    /** An operator that gives an integer for two integers, if it has a rule for them, and otherwise a float. */
    static Binary arithmetic(String event, @Nullable LongBinaryOperator integers, DoubleBinaryOperator floats) {
        return (vm, a, b) -> {
            if (integers != null && a instanceof Long left && b instanceof Long right) {
                return integers.applyAsLong(left, right);
            }
            Number left = Lua.numberOf(a);
            Number right = Lua.numberOf(b);
            return (left != null && right != null)
                    ? Lua.finite(floats.applyAsDouble(left.doubleValue(), right.doubleValue()))
                    : delegate(vm, event, "do arithmetic on", a, b);
        };
    }

    static Binary bitwise(String event, LongBinaryOperator operator) {
        return (vm, a, b) -> {
            Long left = Lua.integerOf(a);
            Long right = Lua.integerOf(b);
            return (left != null && right != null)
                    ? operator.applyAsLong(left, right)
                    : delegate(vm, event, "combine the bits of", a, b);
        };
    }

    /** As Luerl has it: a quotient between -1 and 0 gives 0. */
    static long divide(long a, long b) {
        return (a / divisor(b) == 0) ? 0 : Math.floorDiv(a, b);
    }

    static long modulo(long a, long b) {
        return Math.floorMod(a, divisor(b));
    }

    static long shiftLeft(long value, long bits) {
        if (bits < 0) {
            return value >> Math.min(63, -bits);
        }
        return (bits < 64) ? value << bits : 0;
    }

    static Object concat(LuaVm vm, Object a, Object b) {
        String left = Lua.stringOf(a);
        String right = Lua.stringOf(b);
        if (left == null || right == null) {
            return delegate(vm, "__concat", "concatenate", a, b);
        }
        allocate(vm, (long) left.length() + right.length());
        return left + right;
    }

    static void allocate(LuaVm vm, double bytes) {
        if (bytes > MAX_STRING_BYTES) {
            throw new LuaError("a string would be longer than " + MAX_STRING_BYTES + " bytes");
        }
        vm.spend((long) bytes / BYTES_PER_STEP);
    }

    static boolean equal(LuaVm vm, Object a, Object b) {
        if (a instanceof Number left && b instanceof Number right) {
            return compare(left, right) == 0;
        }
        if (a.equals(b)) {
            return true;
        }
        Object handler = (a instanceof LuaTable) ? metamethod(vm, a, "__eq") : Lua.NIL;
        return handler != Lua.NIL && handler == metamethod(vm, b, "__eq") && Lua.isTrue(first(vm, handler, a, b));
    }

    static boolean less(LuaVm vm, Object a, Object b, boolean orEqual) {
        int bound = orEqual ? 1 : 0;
        if (a instanceof Number left && b instanceof Number right) {
            return compare(left, right) < bound;
        }
        if (a instanceof String left && b instanceof String right) {
            return left.compareTo(right) < bound;
        }
        return Lua.isTrue(delegate(vm, orEqual ? "__le" : "__lt", "compare", a, b));
    }

    static int compare(Number a, Number b) {
        if (a instanceof Long left && b instanceof Long right) {
            return Long.compare(left, right);
        }
        // Adding zero turns -0.0 into 0.0.
        return Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
    }

    static Object length(LuaVm vm, Object value) {
        if (value instanceof String text) {
            return (long) text.length();
        }
        if (value instanceof LuaTable table && metamethod(vm, table, "__len") == Lua.NIL) {
            return (long) table.length();
        }
        return delegate(vm, "__len", "take the length of", value, value);
    }

    static String toString(LuaVm vm, Object value) {
        Object handler = metamethod(vm, value, "__tostring");
        Object shown = (handler != Lua.NIL) ? first(vm, handler, value) : value;
        if (shown instanceof LuaTable table) {
            return "table: " + table.serial;
        }
        if (shown instanceof LuaFunction function) {
            return "function: " + function.serial;
        }
        String text = Lua.stringOf(shown);
        return (text != null) ? text : (shown instanceof Boolean) ? shown.toString() : Lua.typeOf(shown);
    }

    static Object metamethod(LuaVm vm, Object value, String event) {
        LuaTable metatable = metatable(vm, value);
        return (metatable != null) ? metatable.get(event) : Lua.NIL;
    }

    static @Nullable LuaTable metatable(LuaVm vm, Object value) {
        if (value instanceof LuaTable table) {
            return table.metatable();
        }
        return (value instanceof String) ? vm.stringMetatable : null;
    }

    static Object first(LuaVm vm, Object function, Object... args) {
        return Lua.at(call(vm, function, args), 0);
    }

    static Object[] prepend(Object first, Object[] rest) {
        Object[] all = new Object[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    private static Object delegate(LuaVm vm, String event, String verb, Object a, Object b) {
        Object handler = metamethod(vm, a, event);
        handler = (handler != Lua.NIL) ? handler : metamethod(vm, b, event);
        if (handler == Lua.NIL) {
            throw new LuaError(
                    "cannot " + verb + " a " + Lua.typeOf(a) + ((a == b) ? "" : " and a " + Lua.typeOf(b)) + " value");
        }
        return first(vm, handler, a, b);
    }

    private static LuaTable requireTable(Object target, String name) {
        if (target instanceof LuaTable table) {
            return table;
        }
        throw new LuaError("cannot index " + name + ", whose type is " + Lua.typeOf(target));
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw new LuaError("division by zero");
        }
        return value;
    }

    /** An operator between two values. */
    @FunctionalInterface
    interface Binary {

        Object apply(LuaVm vm, Object a, Object b);
    }
}
