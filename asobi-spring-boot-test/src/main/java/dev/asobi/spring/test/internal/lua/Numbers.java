package dev.asobi.spring.test.internal.lua;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/**
 * Erlang's arithmetic. An integer is a {@code Long}, or a {@code BigInteger} if it does not fit. An operation whose
 * result would not be finite throws an {@link ArithmeticException}.
 */
final class Numbers {

    /** Erlang's own limit on an integer. */
    private static final int MAX_BITS = 1 << 22;

    private Numbers() {}

    /** A string that spells a number gives a float, even "1". It is read as source, so it can have a comment. */
    static @Nullable Number of(Object value) {
        if (!(value instanceof String text)) {
            return (value instanceof Number number) ? number : null;
        }
        try {
            Lexer lexer = new Lexer("", text);
            boolean negative = !lexer.accept("+") && lexer.accept("-");
            return (lexer.next().value() instanceof Number number
                            && lexer.at(Lexer.END)
                            && Double.isFinite(number.doubleValue()))
                    ? (Number) (negative ? negate(number) : number).doubleValue()
                    : null;
        } catch (LuaError ex) {
            return null;
        }
    }

    static @Nullable Number integerOf(Object value) {
        Number number = of(value);
        if (number instanceof Double real) {
            return (real == Math.rint(real)) ? truncate(real) : null;
        }
        return number;
    }

    static Number narrow(BigInteger value) {
        if (value.bitLength() > MAX_BITS) {
            throw new ArithmeticException();
        }
        return (value.bitLength() < Long.SIZE) ? (Number) value.longValue() : value;
    }

    static BigInteger big(Number integer) {
        return (integer instanceof BigInteger big) ? big : BigInteger.valueOf(integer.longValue());
    }

    static double finite(double value) {
        if (!Double.isFinite(value)) {
            throw new ArithmeticException();
        }
        return value;
    }

    static Number truncate(Number number) {
        if (!(number instanceof Double real)) {
            return number;
        }
        return (Math.abs(real) < 0x1p63) ? (Number) real.longValue() : narrow(new BigDecimal(real).toBigInteger());
    }

    static Number floor(Number number) {
        return (number instanceof Double real) ? truncate(Math.floor(real)) : number;
    }

    static Number negate(Number number) {
        return (number instanceof Double real) ? (Number) (-real) : subtract(0L, number);
    }

    static Number add(Number a, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return finite(a.doubleValue() + b.doubleValue());
        }
        return (fit(a, b, 62)) ? (Number) (a.longValue() + b.longValue()) : exact(a, b, BigInteger::add);
    }

    static Number subtract(Number a, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return finite(a.doubleValue() - b.doubleValue());
        }
        return (fit(a, b, 62)) ? (Number) (a.longValue() - b.longValue()) : exact(a, b, BigInteger::subtract);
    }

    static Number multiply(Number a, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return finite(a.doubleValue() * b.doubleValue());
        }
        return (fit(a, b, 31)) ? (Number) (a.longValue() * b.longValue()) : exact(a, b, BigInteger::multiply);
    }

    static Number divide(Number a, Number b) {
        return finite(a.doubleValue() / finite(b.doubleValue()));
    }

    static Number power(Number a, Number b) {
        return finite(Exponentials.pow(a.doubleValue(), b.doubleValue()));
    }

    /** As Luerl has it: a quotient of integers between -1 and 0 gives 0. */
    static Number floorDivide(Number a, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return floor(divide(a, b)).doubleValue();
        }
        if (fit(a, b, 62)) {
            return (a.longValue() / b.longValue() == 0) ? 0 : Math.floorDiv(a.longValue(), b.longValue());
        }
        BigInteger[] parts = big(a).divideAndRemainder(big(b));
        return narrow((parts[0].signum() < 0 && parts[1].signum() != 0) ? parts[0].subtract(BigInteger.ONE) : parts[0]);
    }

    static Number modulo(Number a, Number b) {
        if (a instanceof Double || b instanceof Double) {
            return subtract(a, multiply(floor(divide(a, b)), b));
        }
        if (a instanceof Long left && b instanceof Long right) {
            return Math.floorMod(left, right);
        }
        BigInteger remainder = big(a).remainder(big(b));
        return narrow((remainder.signum() == -big(b).signum()) ? remainder.add(big(b)) : remainder);
    }

    /** Shifts right for a negative count, and keeps the sign. */
    static Number shiftLeft(Number value, Number count) {
        return narrow(big(value)
                .shiftLeft((int) Math.max(-MAX_BITS - 1.0, Math.min(MAX_BITS + 1.0, count.doubleValue()))));
    }

    static Number exact(Number a, Number b, BinaryOperator<BigInteger> operator) {
        return narrow(operator.apply(big(a), big(b)));
    }

    static int compare(Number a, Number b) {
        if (a instanceof Long left && b instanceof Long right) {
            return Long.compare(left, right);
        }
        // Adding zero turns -0.0 into 0.0.
        int order = Double.compare(a.doubleValue() + 0.0, b.doubleValue() + 0.0);
        boolean rounded = order == 0 && Math.abs(a.doubleValue()) >= 0x1p53;
        return rounded ? big(truncate(a)).compareTo(big(truncate(b))) : order;
    }

    /** As Erlang writes a number. A float takes the shorter of its two notations, so 100.0 but 1.0e3. */
    static String toString(Number number) {
        if (!(number instanceof Double value)) {
            return number.toString();
        }
        // Before Java 19, Double.toString does not always give the fewest digits.
        BigDecimal decimal = new BigDecimal(NumberOutput.toString(Math.abs(value), true)).stripTrailingZeros();
        String digits = decimal.unscaledValue().toString();
        String plain = decimal.toPlainString() + ((decimal.scale() > 0) ? "" : ".0");
        String scientific = digits.charAt(0) + "." + ((digits.length() > 1) ? digits.substring(1) : "0") + "e"
                + (digits.length() - decimal.scale() - 1);
        boolean usePlain = plain.length() <= scientific.length() && Math.abs(value) < 0x1p53;
        return ((Math.copySign(1, value) < 0) ? "-" : "") + (usePlain ? plain : scientific);
    }

    private static boolean fit(Number a, Number b, int bits) {
        long limit = 1L << bits;
        return a instanceof Long left
                && b instanceof Long right
                && left > -limit
                && left < limit
                && right > -limit
                && right < limit;
    }
}
