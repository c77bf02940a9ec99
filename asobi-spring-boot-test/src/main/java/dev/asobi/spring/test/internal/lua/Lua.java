package dev.asobi.spring.test.internal.lua;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.classdump.luna.LuaFormat;
import org.jspecify.annotations.Nullable;

/** What holds for any Lua value: its type, its truth, and its forms as a number and as text. */
public final class Lua {

    public static final Object NIL = new Opaque("nil");

    static final Object[] NONE = {};

    private Lua() {}

    public static boolean isTrue(Object value) {
        return value != NIL && !Boolean.FALSE.equals(value);
    }

    /** One of a call's arguments or results, or nil beyond the last. */
    public static Object at(Object[] values, int index) {
        return (index < values.length) ? values[index] : NIL;
    }

    public static String typeOf(Object value) {
        if (value instanceof String) {
            return "string";
        }
        if (value instanceof Number) {
            return "number";
        }
        if (value instanceof Boolean) {
            return "boolean";
        }
        if (value instanceof Opaque opaque) {
            return opaque.type();
        }
        return (value instanceof LuaTable) ? "table" : "function";
    }

    /** Java's text as a Lua string. */
    public static String bytesOf(String text) {
        return isAscii(text) ? text : new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** A Lua string as Java's text. */
    public static String textOf(String bytes) {
        return isAscii(bytes) ? bytes : new String(bytes.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    /** A string that spells a number gives a float, even "1". */
    static @Nullable Number numberOf(Object value) {
        if (value instanceof String text) {
            Number number = LuaFormat.tryParseNumeral(text.strip());
            return (number != null && Double.isFinite(number.doubleValue())) ? (Number) number.doubleValue() : null;
        }
        return (value instanceof Number number) ? number : null;
    }

    static @Nullable Long integerOf(Object value) {
        if (value instanceof Long integer) {
            return integer;
        }
        Number number = numberOf(value);
        return (number != null && number.doubleValue() == number.longValue()) ? (Long) number.longValue() : null;
    }

    static @Nullable String stringOf(Object value) {
        if (value instanceof Double number) {
            return format(number);
        }
        return (value instanceof String || value instanceof Long) ? value.toString() : null;
    }

    static Double finite(double value) {
        if (!Double.isFinite(value)) {
            throw new LuaError("the result is not a finite number, as after a division by zero");
        }
        return value;
    }

    /** As Erlang writes a float: the shorter of its two notations, so 100.0 but 1.0e3. */
    private static String format(double value) {
        BigDecimal decimal = BigDecimal.valueOf(Math.abs(value)).stripTrailingZeros();
        String digits = decimal.unscaledValue().toString();
        String plain = decimal.toPlainString() + ((decimal.scale() > 0) ? "" : ".0");
        String scientific = digits.charAt(0) + "." + ((digits.length() > 1) ? digits.substring(1) : "0") + "e"
                + (digits.length() - decimal.scale() - 1);
        boolean usePlain = plain.length() <= scientific.length() && Math.abs(value) < 0x1p53;
        return ((value < 0) ? "-" : "") + (usePlain ? plain : scientific);
    }

    private static boolean isAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 127) {
                return false;
            }
        }
        return true;
    }

    /** A value with nothing inside it that a script can reach. */
    public record Opaque(String type) {}
}
