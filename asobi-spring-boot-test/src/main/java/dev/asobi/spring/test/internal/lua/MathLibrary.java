package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.math.BigInteger;
import java.util.Objects;
import java.util.Random;
import java.util.random.RandomGenerator;

/** The table {@code math}. Asobi replaces Luerl's {@code sqrt}, and its {@code random} with one that no seed reaches. */
final class MathLibrary {

    static final Library LIBRARY = new Library("math.")
            .constant("pi", Math.PI)
            .constant("huge", Double.MAX_VALUE)
            .constant("maxinteger", Long.MAX_VALUE)
            .constant("mininteger", Long.MIN_VALUE)
            .function("random", MathLibrary::random)
            .function("randomseed", (args) -> {
                if (Numbers.of(args.get(0)) == null) {
                    throw args.error("has no number"
                            + LuaError.differs("it needs a seed, and then ignores it", "remove the call"));
                }
                return Lua.NONE;
            })
            .function(
                    "sqrt",
                    (args) -> (args.get(0) instanceof Number n && n.doubleValue() >= 0)
                            ? Math.sqrt(n.doubleValue())
                            : 0.0)
            .function("abs", MathLibrary::absolute)
            .function("floor", (args) -> Numbers.floor(args.number(0)))
            .function("ceil", (args) -> Numbers.negate(Numbers.floor(Numbers.negate(args.number(0)))))
            .function("max", (args) -> extreme(args, 1))
            .function("min", (args) -> extreme(args, -1))
            .function("fmod", MathLibrary::remainder)
            .function("modf", (args) -> {
                Number whole = Numbers.truncate(args.number(0));
                return new Object[] {
                    whole, Numbers.subtract(args.number(0), whole).doubleValue()
                };
            })
            .function("pow", (args) -> Numbers.power(args.number(0), args.number(1)))
            .function("frexp", MathLibrary::mantissaAndExponent)
            .function("ldexp", MathLibrary::scale)
            .function(
                    "atan",
                    (args) -> (Numbers.of(args.get(1)) != null)
                            ? StrictMath.atan2(args.real(0), args.real(1))
                            : StrictMath.atan(args.real(0)))
            .function("atan2", (args) -> StrictMath.atan2(args.real(0), args.real(1)))
            .function("log", MathLibrary::logarithm)
            .function("tointeger", (args) -> Objects.requireNonNullElse(Numbers.integerOf(args.value(0)), Lua.NIL))
            .function(
                    "type",
                    (args) -> (args.value(0) instanceof Number n)
                            ? ((n instanceof Double) ? "float" : "integer")
                            : Lua.NIL)
            .floatFunction("sin", StrictMath::sin)
            .floatFunction("cos", StrictMath::cos)
            .floatFunction("tan", StrictMath::tan)
            .floatFunction("asin", StrictMath::asin)
            .floatFunction("acos", StrictMath::acos)
            .floatFunction("sinh", StrictMath::sinh)
            .floatFunction("cosh", StrictMath::cosh)
            .floatFunction("tanh", StrictMath::tanh)
            .floatFunction("exp", Exponentials::exp)
            .floatFunction("log10", (x) -> (x == 0) ? -500 : StrictMath.log10(x))
            .floatFunction("deg", (x) -> 180 * x / Math.PI)
            .floatFunction("rad", (x) -> Math.PI * x / 180);

    private MathLibrary() {}

    /** Fractions are cut off, and one bound below 1 counts as none. */
    private static Object random(Args args) {
        RandomGenerator random = args.vm().environment.random();
        if (args.get(0) instanceof Number low && args.get(1) instanceof Number high) {
            if (Numbers.compare(Numbers.truncate(high), Numbers.truncate(low)) < 0) {
                throw args.bad(1, "at least " + low);
            }
            return between(random, Numbers.truncate(low), Numbers.truncate(high));
        }
        if (args.get(0) instanceof Number high && high.doubleValue() >= 1) {
            return between(random, 1L, Numbers.truncate(high));
        }
        return random.nextDouble();
    }

    private static Number between(RandomGenerator random, Number low, Number high) {
        Number count = Numbers.add(Numbers.subtract(high, low), 1L);
        if (count instanceof BigInteger big) {
            return Numbers.add(low, new BigInteger(big.bitLength() + 64, new Random(random.nextLong())).mod(big));
        }
        return Numbers.add(low, random.nextLong(count.longValue()));
    }

    private static Object absolute(Args args) {
        Number number = args.number(0);
        return (Math.copySign(1, number.doubleValue()) < 0) ? Numbers.negate(number) : number;
    }

    private static Object extreme(Args args, int sign) {
        Number best = args.number(0);
        for (int i = 1; i < args.count(); i++) {
            best = (Numbers.compare(args.number(i), best) == sign) ? args.number(i) : best;
        }
        return best;
    }

    /** Luerl divides as floats, even for integers. */
    private static Object remainder(Args args) {
        Number quotient = Numbers.truncate(Numbers.divide(args.number(0), args.number(1)));
        return Numbers.subtract(args.number(0), Numbers.multiply(quotient, args.number(1)));
    }

    /** Luerl gives 0.5 and -1022 for zero. */
    private static Object mantissaAndExponent(Args args) {
        long bits = Double.doubleToLongBits(args.real(0) + 0.0);
        double mantissa = Double.longBitsToDouble((bits & 0x800F_FFFF_FFFF_FFFFL) | Double.doubleToLongBits(0.5));
        return new Object[] {mantissa, Math.getExponent(args.real(0)) + 1L};
    }

    private static Object scale(Args args) {
        if (!(args.number(0) instanceof Double) || args.number(1) instanceof Double) {
            throw args.error("fails" + LuaError.differs("it needs a float and an integer", "write m * 2 ^ e"));
        }
        return Numbers.multiply(args.number(0), Numbers.power(2L, args.number(1)));
    }

    private static Object logarithm(Args args) {
        Number base = Numbers.of(args.get(1));
        double natural = Numbers.finite(Exponentials.log(args.real(0)));
        if (base == null) {
            return natural;
        }
        return (base.doubleValue() == 10)
                ? (Object) StrictMath.log10(args.real(0))
                : Numbers.divide(natural, Exponentials.log(base.doubleValue()));
    }
}
