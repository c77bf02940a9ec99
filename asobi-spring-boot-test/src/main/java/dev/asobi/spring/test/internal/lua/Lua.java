package dev.asobi.spring.test.internal.lua;

import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** What holds for any Lua value: its type, its truth, and its forms as a number and as text. */
public final class Lua {

    public static final Object NIL = new Opaque("nil");

    static final Object[] NONE = {};

    static final String NOT_FINITE = "the result is not a finite number, as after a division by zero"
            + LuaError.differs("it has no infinity and no NaN", "check the operands first");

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

    /** Whether a Lua string is UTF-8, as text in JSON must be. */
    static boolean isText(String bytes) {
        return isAscii(bytes) || bytesOf(textOf(bytes)).equals(bytes);
    }

    static @Nullable String stringOf(Object value) {
        if (value instanceof Number number) {
            return Numbers.toString(number);
        }
        return (value instanceof String text) ? text : null;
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
