package dev.asobi.spring.test.internal.lua;

import java.math.BigInteger;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Lua's operators, with their metamethods. */
final class Operators {

    private Operators() {}

    static Object[] call(LuaVm vm, Object target, Object... args) {
        vm.budget.spend(Budget.CALL);
        if (target instanceof LuaFunction function) {
            return vm.stack.call(vm, function, args);
        }
        Object handler = metamethod(vm, target, "__call");
        if (handler == Lua.NIL) {
            throw new LuaError("cannot call a " + Lua.typeOf(target) + " value")
                    .caughtAs("undefined function %s", target);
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
        if (handler != Lua.NIL) {
            return (handler instanceof LuaFunction) ? first(vm, handler, target, key) : index(vm, handler, key, name);
        }
        if (!(target instanceof LuaTable)) {
            throw cannotIndex(target, name).caughtAs("invalid index in %s: %s", target, key);
        }
        return Lua.NIL;
    }

    static Object method(LuaVm vm, Object target, String method, String name) {
        if (!(target instanceof LuaTable) && metamethod(vm, target, "__index") == Lua.NIL) {
            throw cannotIndex(target, name).caughtAs("undefined method %s in %s", method, target);
        }
        return index(vm, target, method, name);
    }

    static void assign(LuaVm vm, Object target, Object key, Object value, String name) {
        Object handler = metamethod(vm, target, "__newindex");
        if (target instanceof LuaTable table && (handler == Lua.NIL || key == Lua.NIL || table.get(key) != Lua.NIL)) {
            table.set(key, value);
        } else if (handler == Lua.NIL) {
            throw cannotIndex(target, name).caughtAs("invalid index in %s: %s", target, key);
        } else if (handler instanceof LuaFunction) {
            call(vm, handler, target, key, value);
        } else {
            assign(vm, handler, key, value, name);
        }
    }

    static Binary binary(String symbol) {
        return switch (symbol) {
            case "+" -> numeric(symbol, "__add", Numbers::of, Numbers::add);
            case "-" -> numeric(symbol, "__sub", Numbers::of, Numbers::subtract);
            case "*" -> numeric(symbol, "__mul", Numbers::of, Numbers::multiply);
            case "/" -> numeric(symbol, "__div", Numbers::of, Numbers::divide);
            case "^" -> numeric(symbol, "__pow", Numbers::of, Numbers::power);
            case "//" -> numeric(symbol, "__idiv", Numbers::of, Numbers::floorDivide);
            case "%" -> numeric(symbol, "__mod", Numbers::of, Numbers::modulo);
            case "&" -> bitwise(symbol, "__band", (a, b) -> a & b, BigInteger::and);
            case "|" -> bitwise(symbol, "__bor", (a, b) -> a | b, BigInteger::or);
            case "~" -> bitwise(symbol, "__bxor", (a, b) -> a ^ b, BigInteger::xor);
            case "<<" -> numeric(symbol, "__shl", Numbers::integerOf, Numbers::shiftLeft);
            case ">>" ->
                numeric(symbol, "__shr", Numbers::integerOf, (a, b) -> Numbers.shiftLeft(a, Numbers.negate(b)));
            case ".." -> Operators::concat;
            case "==" -> Operators::equal;
            case "~=" -> (vm, a, b) -> !equal(vm, a, b);
            case "<" -> (vm, a, b) -> less(vm, symbol, a, b, false);
            case "<=" -> (vm, a, b) -> less(vm, symbol, a, b, true);
            case ">" -> (vm, a, b) -> less(vm, symbol, b, a, false);
            default -> (vm, a, b) -> less(vm, symbol, b, a, true);
        };
    }

    static Object negate(LuaVm vm, Object value) {
        Number number = Numbers.of(value);
        return (number != null) ? Numbers.negate(number) : arithmeticMetamethod(vm, "-", "__unm", value);
    }

    static Object complement(LuaVm vm, Object value) {
        Number number = Numbers.integerOf(value);
        return (number != null) ? Numbers.subtract(-1L, number) : arithmeticMetamethod(vm, "~", "__bnot", value);
    }

    static Object length(LuaVm vm, Object value) {
        if (value instanceof String text) {
            return (long) text.length();
        }
        if (value instanceof LuaTable table && metamethod(vm, table, "__len") == Lua.NIL) {
            return table.length();
        }
        return callMetamethod(vm, "#", "__len", "take the length of", value);
    }

    /** Luerl returns what a metamethod does, and takes {@code a <= b} for {@code b < a} if there is no {@code __le}. */
    static Object less(LuaVm vm, String symbol, Object a, Object b, boolean orEqual) {
        int bound = orEqual ? 1 : 0;
        if (a instanceof Number left && b instanceof Number right) {
            return Numbers.compare(left, right) < bound;
        }
        if (a instanceof String left && b instanceof String right) {
            return left.compareTo(right) < bound;
        }
        if (orEqual && eitherMetamethod(vm, "__le", a, b) == Lua.NIL && eitherMetamethod(vm, "__lt", a, b) != Lua.NIL) {
            return first(vm, eitherMetamethod(vm, "__lt", a, b), b, a);
        }
        return callMetamethod(vm, symbol, orEqual ? "__le" : "__lt", "compare", a, b);
    }

    static String toString(LuaVm vm, Object value) {
        Object handler = metamethod(vm, value, "__tostring");
        String text = Lua.stringOf((handler != Lua.NIL) ? first(vm, handler, value) : value);
        if (text != null) {
            return text;
        }
        if (handler != Lua.NIL) {
            throw new LuaError("__tostring must return a string")
                    .caughtAs("illegal format of return value to 'tostring'");
        }
        if (value instanceof LuaTable table) {
            return ((metamethod(vm, table, "__name") instanceof String name) ? name : "table") + ": " + table.serial;
        }
        return (value instanceof LuaFunction function)
                ? "function: " + Integer.toUnsignedString(Long.hashCode(function.id))
                : LuaError.show(value);
    }

    static Object metamethod(LuaVm vm, Object value, String event) {
        LuaTable metatable = metatable(vm, value);
        return (metatable != null) ? metatable.get(event) : Lua.NIL;
    }

    static Object eitherMetamethod(LuaVm vm, String event, Object... operands) {
        Object handler = metamethod(vm, operands[0], event);
        return (handler != Lua.NIL) ? handler : metamethod(vm, operands[operands.length - 1], event);
    }

    static @Nullable LuaTable metatable(LuaVm vm, Object value) {
        if (value instanceof LuaTable table) {
            return table.metatable();
        }
        return (vm.typeMetatables.get(Lua.typeOf(value)) instanceof LuaTable shared) ? shared : null;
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

    private static Binary bitwise(
            String symbol, String event, LongBinaryOperator small, BinaryOperator<BigInteger> large) {
        return numeric(
                symbol,
                event,
                Numbers::integerOf,
                (a, b) -> (a instanceof Long left && b instanceof Long right)
                        ? (Number) small.applyAsLong(left, right)
                        : Numbers.exact(a, b, large));
    }

    private static Binary numeric(
            String symbol, String event, Function<Object, @Nullable Number> convert, BinaryOperator<Number> operator) {
        return (vm, a, b) -> {
            Number left = convert.apply(a);
            Number right = convert.apply(b);
            if (left == null || right == null) {
                return arithmeticMetamethod(vm, symbol, event, a, b);
            }
            try {
                Number result = operator.apply(left, right);
                if (result instanceof BigInteger big) {
                    vm.budget.spend(big.bitLength() / Long.SIZE);
                    vm.budget.allocateBytes(big.bitLength() / 8.0);
                }
                return result;
            } catch (ArithmeticException ex) {
                throw new LuaError(Lua.NOT_FINITE)
                        .caughtAs("bad arithmetic %s on %s", symbol, new Object[] {left, right});
            }
        };
    }

    private static Object concat(LuaVm vm, Object a, Object b) {
        String left = Lua.stringOf(a);
        String right = Lua.stringOf(b);
        if (left == null || right == null) {
            return callMetamethod(vm, "..", "__concat", "concatenate", a, b);
        }
        vm.budget.allocateBytes((double) left.length() + right.length());
        return left + right;
    }

    private static boolean equal(LuaVm vm, Object a, Object b) {
        if (a instanceof Number left && b instanceof Number right) {
            return Numbers.compare(left, right) == 0;
        }
        if (a.equals(b)) {
            return true;
        }
        Object handler = (a instanceof LuaTable && b instanceof LuaTable) ? metamethod(vm, a, "__eq") : Lua.NIL;
        return handler != Lua.NIL && handler.equals(metamethod(vm, b, "__eq")) && Lua.isTrue(first(vm, handler, a, b));
    }

    private static Object arithmeticMetamethod(LuaVm vm, String symbol, String event, Object... operands) {
        Object handler = eitherMetamethod(vm, event, operands);
        if (handler == Lua.NIL) {
            String verb = event.matches("__(b.*|sh.)") ? "combine the bits of" : "do arithmetic on";
            throw cannot(verb, operands).caughtAs("bad arithmetic %s on %s", symbol, operands);
        }
        return first(vm, handler, operands);
    }

    private static Object callMetamethod(LuaVm vm, String symbol, String event, String verb, Object... operands) {
        Object handler = eitherMetamethod(vm, event, operands);
        if (handler == Lua.NIL) {
            throw cannot(verb, operands).caughtAsBadArgument(symbol, operands);
        }
        return first(vm, handler, operands);
    }

    private static LuaError cannot(String verb, Object[] operands) {
        return new LuaError("cannot " + verb + " a " + Lua.typeOf(operands[0])
                + ((operands.length > 1) ? " and a " + Lua.typeOf(operands[1]) : "") + " value");
    }

    private static LuaError cannotIndex(Object target, String name) {
        return new LuaError(
                "cannot index " + name + ", whose type is " + Lua.typeOf(target) + BaseLibrary.hintForMissing(name));
    }

    /** An operator between two values. */
    @FunctionalInterface
    interface Binary {

        Object apply(LuaVm vm, Object a, Object b);
    }
}
