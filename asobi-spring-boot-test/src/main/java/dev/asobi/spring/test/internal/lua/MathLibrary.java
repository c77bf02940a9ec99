package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.random.RandomGenerator;

/** The tables {@code math} and {@code bit32}, whose results are floats. Asobi has its own {@code random}, which no seed reaches, and {@code sqrt}. */
final class MathLibrary {

    private static final long WORD = 0xFFFF_FFFFL;

    static final Library MATH = new Library("math.")
            .constant("pi", Math.PI)
            .constant("huge", Double.MAX_VALUE)
            .constant("maxinteger", Long.MAX_VALUE)
            .constant("mininteger", Long.MIN_VALUE)
            .function("random", MathLibrary::random)
            .function("randomseed", (args) -> Lua.NONE)
            .function(
                    "sqrt", (args) -> (args.get(0) instanceof Number n) ? Math.sqrt(Math.max(0, n.doubleValue())) : 0.0)
            .function(
                    "abs",
                    (args) -> (args.get(0) instanceof Long n) ? (Object) Math.abs(n) : (Object) Math.abs(args.real(0)))
            .function("floor", (args) -> whole(args, Math::floor))
            .function("ceil", (args) -> whole(args, Math::ceil))
            .function("max", (args) -> extreme(args, 1))
            .function("min", (args) -> extreme(args, -1))
            .function("fmod", MathLibrary::remainder)
            .function("modf", (args) -> new Object[] {args.number(0).longValue(), args.real(0) % 1})
            .function("pow", (args) -> Lua.finite(StrictMath.pow(args.real(0), args.real(1))))
            .function("ldexp", (args) -> Lua.finite(Math.scalb(args.real(0), (int) args.integer(1))))
            .function("atan", (args) -> StrictMath.atan2(args.real(0), args.has(1) ? args.real(1) : 1))
            .function("atan2", (args) -> StrictMath.atan2(args.real(0), args.real(1)))
            .function("log", MathLibrary::logarithm)
            .function("tointeger", (args) -> Objects.requireNonNullElse(Lua.integerOf(args.get(0)), Lua.NIL))
            .function(
                    "type",
                    (args) ->
                            (args.get(0) instanceof Number n) ? ((n instanceof Long) ? "integer" : "float") : Lua.NIL);

    static final Library BIT32 = new Library("bit32.")
            .function("band", (args) -> fold(args, WORD, (a, b) -> a & b))
            .function("bor", (args) -> fold(args, 0, (a, b) -> a | b))
            .function("bxor", (args) -> fold(args, 0, (a, b) -> a ^ b))
            .function("btest", (args) -> fold(args, WORD, (a, b) -> a & b) != 0)
            .function("bnot", (args) -> (double) (~args.integer(0) & WORD))
            .function("lshift", (args) ->
                    (double) (Operators.shiftLeft(args.integer(0) & WORD, args.integer(1)) & WORD))
            .function("rshift", (args) ->
                    (double) (Operators.shiftLeft(args.integer(0) & WORD, -args.integer(1)) & WORD));

    static {
        Map.<String, DoubleUnaryOperator>ofEntries(
                        Map.entry("sin", StrictMath::sin),
                        Map.entry("cos", StrictMath::cos),
                        Map.entry("tan", StrictMath::tan),
                        Map.entry("asin", StrictMath::asin),
                        Map.entry("acos", StrictMath::acos),
                        Map.entry("sinh", StrictMath::sinh),
                        Map.entry("cosh", StrictMath::cosh),
                        Map.entry("tanh", StrictMath::tanh),
                        Map.entry("exp", StrictMath::exp),
                        Map.entry("log10", StrictMath::log10),
                        Map.entry("deg", (x) -> 180 * x / Math.PI),
                        Map.entry("rad", (x) -> Math.PI * x / 180))
                .forEach((name, function) ->
                        MATH.function(name, (args) -> Lua.finite(function.applyAsDouble(args.real(0)))));
    }

    private MathLibrary() {}

    /** Fractions are cut off, and one bound below 1 counts as none. */
    private static Object random(Args args) {
        RandomGenerator random = args.vm().environment.random();
        if (args.get(0) instanceof Number low && args.get(1) instanceof Number high) {
            if (high.longValue() < low.longValue()) {
                throw args.bad(1, "at least " + low);
            }
            return random.nextLong(low.longValue() - 1, high.longValue()) + 1;
        }
        if (args.get(0) instanceof Number high && high.doubleValue() >= 1) {
            return random.nextLong(high.longValue()) + 1;
        }
        return random.nextDouble();
    }

    private static Object whole(Args args, DoubleUnaryOperator rounding) {
        return (args.get(0) instanceof Long integer) ? integer : (long) rounding.applyAsDouble(args.real(0));
    }

    private static Object extreme(Args args, int sign) {
        Number best = args.number(0);
        for (int i = 1; i < args.values().length; i++) {
            best = (Operators.compare(args.number(i), best) == sign) ? args.number(i) : best;
        }
        return best;
    }

    private static Object remainder(Args args) {
        Double remainder = Lua.finite(args.real(0) % args.real(1));
        return (args.get(0) instanceof Long a && args.get(1) instanceof Long b) ? (Object) (a % b) : remainder;
    }

    private static Object logarithm(Args args) {
        double base = args.has(1) ? args.real(1) : Math.E;
        return Lua.finite(
                (base == 10) ? StrictMath.log10(args.real(0)) : StrictMath.log(args.real(0)) / StrictMath.log(base));
    }

    private static double fold(Args args, long start, LongBinaryOperator operator) {
        long result = start;
        for (int i = 0; i < args.values().length; i++) {
            result = operator.applyAsLong(result, args.integer(i) & WORD);
        }
        return result;
    }
}
