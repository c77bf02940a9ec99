package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One conversion of {@code string.format}. Floats are written as Erlang writes them, and not as C does. */
record StringFormat(Args args, int index, String flags, int width, int precision, String letter) {

    private static final int NONE = -1;

    /** Luerl also drops a backslash from the format, and takes the character after it as it is. */
    private static final Pattern CONVERSION =
            Pattern.compile("%([-+ #0]*)(\\d{0,9})(?:\\.(\\d{0,9}))?(.?)|\\\\(.)", Pattern.DOTALL);

    private static final Pattern UNQUOTABLE = Pattern.compile("[\"\\\\\n]|([\\x00-\\x1f\\x7f-\\x9f\\xad])(\\d?)");

    /** Erlang takes this many digits of a float, and rounds from those. */
    private static final MathContext DIGITS = new MathContext(21, RoundingMode.HALF_EVEN);

    static String format(Args args) {
        int[] used = {0};
        long[] length = {0};
        return CONVERSION.matcher(args.string(0)).replaceAll((spec) -> {
            if (spec.group(5) != null || spec.group().matches("%\\.?%")) {
                return Matcher.quoteReplacement((spec.group(5) != null) ? spec.group(5) : "%");
            }
            StringFormat format = new StringFormat(
                    args, ++used[0], spec.group(1), size(spec.group(2)), size(spec.group(3)), spec.group(4));
            args.vm().budget.allocateBytes((double) length[0] + Math.max(format.width, format.precision));
            String text = format.convert(spec.group());
            length[0] += text.length();
            return Matcher.quoteReplacement(text);
        });
    }

    private String convert(String spec) {
        if (this.index >= this.args.count()) {
            throw this.args.error("cannot write " + spec + " without a value");
        }
        boolean plain = this.flags.isEmpty() && this.width == NONE && this.precision == NONE;
        String text = switch (this.letter) {
            case "d", "i" -> has('#') ? null : integer(10, "");
            case "u" -> (has('#') || has(' ') || has('+')) ? null : integer(10, "");
            case "o" -> has(' ') ? null : integer(8, "0");
            case "x" -> integer(16, "0x");
            case "X" -> integer(16, "0x").toUpperCase(Locale.ROOT);
            case "e", "E", "f", "F", "g", "G" -> real(spec);
            case "c" -> pad(Character.toString(this.args.wholeNumber(this.index).intValue() & 255), has('0'));
            case "q" -> plain ? quote(this.args.get(this.index)) : null;
            case "s" -> string(plain);
            default -> null;
        };
        if (text == null) {
            throw this.args.error("has no " + spec + " in Asobi's Lua");
        }
        return text;
    }

    private String string(boolean plain) {
        String text = Operators.toString(this.args.vm(), this.args.get(this.index));
        if (!plain && text.indexOf(0) >= 0) {
            throw this.args.bad(this.index, "a string without zero bytes");
        }
        return pad(
                (this.precision != NONE) ? text.substring(0, Math.min(this.precision, text.length())) : text, has('0'));
    }

    private String integer(int radix, String prefix) {
        BigInteger value = Numbers.big(this.args.wholeNumber(this.index));
        if (this.letter.equals("u") && value.signum() < 0) {
            value = value.mod(BigInteger.ONE.shiftLeft(Long.SIZE));
        }
        String digits = (has('#') ? prefix : "") + value.abs().toString(radix);
        return (this.precision != NONE)
                ? pad(sign(value.signum() < 0) + zeros(digits, this.precision), false)
                : signed(value.signum() < 0, digits);
    }

    private String real(String spec) {
        double value = this.args.real(this.index);
        if (this.precision == 0) {
            throw this.args.error("cannot write " + spec
                    + LuaError.differs("a precision cannot be 0", "write %d with math.floor(x + 0.5)"));
        }
        double size = Math.abs(value);
        BigDecimal decimal = new BigDecimal(size).round(DIGITS);
        int digits = (this.precision != NONE) ? this.precision : 6;
        int exponent = decimal.precision() - decimal.scale() - 1;
        String text = switch (this.letter.toLowerCase(Locale.ROOT)) {
            case "f" -> fixed(decimal, digits);
            case "e" -> scientific(decimal, digits + 1);
            default ->
                (size >= 0.1 && size < 10_000 && digits - 1 > exponent)
                        ? fixed(decimal, digits - 1 - exponent)
                        : scientific(decimal, Math.max(2, digits));
        };
        return signed(value < 0, text);
    }

    private String signed(boolean negative, String digits) {
        String sign = sign(negative);
        return (has('0') && !has('-')) ? sign + zeros(digits, this.width - sign.length()) : pad(sign + digits, false);
    }

    private String sign(boolean negative) {
        return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    }

    private String pad(String text, boolean withZeros) {
        String spaces = " ".repeat(Math.max(0, this.width - text.length()));
        return has('-') ? text + spaces : withZeros ? zeros(text, this.width) : spaces + text;
    }

    private boolean has(char flag) {
        return this.flags.indexOf(flag) >= 0;
    }

    private String quote(Object value) {
        if (value instanceof String text) {
            return '"' + UNQUOTABLE.matcher(text).replaceAll((found) -> Matcher.quoteReplacement(escape(found))) + '"';
        }
        if (value instanceof LuaTable || value instanceof LuaFunction) {
            throw this.args.bad(this.index, "a string, number, boolean or nil");
        }
        return (value instanceof Double real)
                ? String.format(Locale.ROOT, "%.20e", new BigDecimal(real).round(DIGITS))
                : LuaError.show(value);
    }

    /** A code has all three digits only where a digit follows it. */
    private static String escape(MatchResult found) {
        if (found.group(1) == null) {
            return "\\" + found.group();
        }
        String code = Integer.toString(found.group(1).charAt(0));
        return "\\" + zeros(code, found.group(2).isEmpty() ? 0 : 3) + found.group(2);
    }

    private static String fixed(BigDecimal value, int decimals) {
        return value.setScale(decimals, RoundingMode.HALF_UP).toPlainString();
    }

    private static String scientific(BigDecimal value, int digits) {
        BigDecimal rounded = value.round(new MathContext(digits, RoundingMode.HALF_UP));
        int exponent = rounded.precision() - rounded.scale() - 1;
        return fixed(rounded.movePointLeft(exponent), digits - 1) + ((exponent < 0) ? "e" : "e+") + exponent;
    }

    private static String zeros(String text, int width) {
        return "0".repeat(Math.max(0, width - text.length())) + text;
    }

    private static int size(@Nullable String digits) {
        return (digits == null || digits.isEmpty()) ? NONE : Integer.parseInt(digits);
    }
}
