package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import dev.asobi.spring.test.internal.lua.PatternMatcher.Match;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.Iterator;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables {@code string} and {@code utf8}. */
final class StringLibrary {

    private static final Pattern CONVERSION = Pattern.compile("%([-+ #0]*)(\\d*)(?:\\.(\\d+))?(.)");

    private static final Pattern CAPTURE = Pattern.compile("%([%\\d])");

    private static final Pattern UNQUOTABLE = Pattern.compile("[\"\\\\\n]|(\\p{Cntrl})(\\d?)");

    static final Library STRING = new Library("string.")
            .function("len", (args) -> (long) args.string(0).length())
            .function("sub", (args) -> slice(args.string(0), args.integer(1), args.integer(2, -1)))
            .function(
                    "byte",
                    (args) -> codes(slice(args.string(0), args.integer(1, 1), args.integer(2, args.integer(1, 1)))
                            .chars()))
            .function("char", (args) -> textOf(integers(args)))
            .function("upper", (args) -> map(args, (c) -> (c < 128) ? Character.toUpperCase(c) : c))
            .function("lower", (args) -> map(args, (c) -> (c < 128) ? Character.toLowerCase(c) : c))
            .function(
                    "reverse",
                    (args) -> new StringBuilder(args.string(0)).reverse().toString())
            .function("rep", StringLibrary::repeat)
            .function("format", StringLibrary::format)
            .function("find", StringLibrary::find)
            .function("match", (args) -> captures(matcher(args).find(start(args))))
            .function("gmatch", StringLibrary::matches)
            .function("gsub", StringLibrary::substitute);

    static final Library UTF8 = new Library("utf8.")
            .function("char", (args) -> Lua.bytesOf(textOf(integers(args))))
            .function(
                    "len",
                    (args) -> Lua.textOf(slice(args.string(0), args.integer(1, 1), args.integer(2, -1)))
                            .codePoints()
                            .count());

    private StringLibrary() {}

    private static String slice(String text, long first, long last) {
        long from = Math.max(1, (first < 0) ? text.length() + first + 1 : first);
        long to = Math.min(text.length(), (last < 0) ? text.length() + last + 1 : last);
        return (from <= to) ? text.substring((int) from - 1, (int) to) : "";
    }

    private static Object[] codes(IntStream characters) {
        return characters.asLongStream().boxed().toArray();
    }

    private static IntStream integers(Args args) {
        return IntStream.range(0, args.values().length).map((index) -> (int) args.integer(index));
    }

    private static String map(Args args, IntUnaryOperator change) {
        return textOf(args.string(0).chars().map(change));
    }

    private static String textOf(IntStream codes) {
        int[] all = codes.toArray();
        return new String(all, 0, all.length);
    }

    private static Object repeat(Args args) {
        String separator = args.has(2) ? args.string(2) : "";
        long count = Math.max(0, args.integer(1));
        Operators.allocate(
                args.vm(), (double) count * Math.max(1, args.string(0).length() + separator.length()));
        return String.join(separator, Collections.nCopies((int) count, args.string(0)));
    }

    private static Object format(Args args) {
        int[] used = {0};
        return CONVERSION
                .matcher(args.string(0))
                .replaceAll((spec) ->
                        Matcher.quoteReplacement(spec.group(4).equals("%") ? "%" : convert(spec, args, ++used[0])));
    }

    private static String convert(MatchResult spec, Args args, int index) {
        String width = spec.group(2);
        String flags = width.isEmpty() ? spec.group(1).replaceAll("[-0]", "") : spec.group(1);
        String precision = spec.group(3);
        String padding = "%" + (flags.contains("-") ? "-" : "") + width;
        String letter = spec.group(4);
        if (index >= args.values().length || ("0".equals(precision) && "fFgG".contains(letter))) {
            throw new LuaError("string.format cannot write " + spec.group()
                    + ((index < args.values().length) ? " on Asobi" : " without a value"));
        }
        return switch (letter) {
            case "d", "i", "u", "x", "X", "o" -> {
                String digits =
                        "%" + ((precision != null) ? "0" + precision : flags + width) + letter.replaceAll("[iu]", "d");
                yield String.format(padding + "s", String.format(Locale.ROOT, digits, args.integer(index)));
            }
            case "f", "F", "e", "E", "g", "G" ->
                String.format(
                        Locale.ROOT,
                        "%" + flags + width + ((precision != null) ? "." + precision : "")
                                + letter.toLowerCase(Locale.ROOT),
                        new BigDecimal(args.real(index)));
            case "c" -> String.format(padding + "c", (char) (args.integer(index) & 255));
            case "q" -> quote(args.string(index));
            case "s" ->
                String.format(
                        padding + ((precision != null) ? "." + precision : "") + "s",
                        Operators.toString(args.vm(), args.get(index)));
            default -> throw new LuaError("string.format has no " + spec.group());
        };
    }

    private static String quote(String text) {
        String escaped = UNQUOTABLE.matcher(text).replaceAll((found) -> Matcher.quoteReplacement(escape(found)));
        return '"' + escaped + '"';
    }

    /** A code has all three digits only where a digit follows it. */
    private static String escape(MatchResult found) {
        if (found.group(1) == null) {
            return "\\" + found.group();
        }
        String digit = found.group(2);
        return String.format(Locale.ROOT, digit.isEmpty() ? "\\%d" : "\\%03d", (int)
                        found.group(1).charAt(0))
                + digit;
    }

    private static Object find(Args args) {
        if (Lua.isTrue(args.get(3))) {
            long index = args.string(0).indexOf(args.string(1), start(args));
            return (index >= 0)
                    ? new Object[] {index + 1, index + args.string(1).length()}
                    : Lua.NIL;
        }
        Match match = matcher(args).find(start(args));
        if (match == null) {
            return Lua.NIL;
        }
        Object[] captures = match.captures().isEmpty() ? Lua.NONE : captures(match);
        return Operators.prepend(match.start() + 1L, Operators.prepend((long) match.end(), captures));
    }

    private static Object matches(Args args) {
        PatternMatcher matcher = matcher(args);
        Iterator<Match> matches = Stream.iterate(matcher.find(0), Objects::nonNull, matcher::findAfter)
                .iterator();
        return Library.wrap("string.gmatch", (ignored) -> captures(matches.hasNext() ? matches.next() : null));
    }

    private static Object substitute(Args args) {
        String text = args.string(0);
        PatternMatcher matcher = matcher(args);
        StringBuilder result = new StringBuilder();
        long limit = args.integer(3, Long.MAX_VALUE);
        long count = 0;
        int copied = 0;
        for (Match match = matcher.find(0); match != null && count < limit; match = matcher.findAfter(match)) {
            result.append(text, copied, match.start()).append(replacement(args, match));
            copied = match.end();
            count++;
            Operators.allocate(args.vm(), result.length());
        }
        return new Object[] {result.append(text, copied, text.length()).toString(), count};
    }

    private static String replacement(Args args, Match match) {
        Object[] captures = captures(match);
        Object rule = args.get(2);
        if (rule instanceof LuaTable || rule instanceof LuaFunction) {
            String text = Lua.stringOf(
                    (rule instanceof LuaTable table)
                            ? table.get(captures[0])
                            : Operators.first(args.vm(), rule, captures));
            return (text != null) ? text : match.text();
        }
        return CAPTURE.matcher(args.string(2))
                .replaceAll((reference) -> Matcher.quoteReplacement(
                        switch (reference.group(1)) {
                            case "%" -> "%";
                            case "0" -> match.text();
                            default ->
                                Operators.toString(
                                        args.vm(), Lua.at(captures, Integer.parseInt(reference.group(1)) - 1));
                        }));
    }

    private static PatternMatcher matcher(Args args) {
        return new PatternMatcher(args.vm(), new LuaPattern(args.string(1)), args.string(0));
    }

    private static int start(Args args) {
        long index = args.integer(2, 1);
        int length = args.string(0).length();
        return (int) Math.min(length + 1, Math.max(0, (index < 0) ? length + index : index - 1));
    }

    private static Object[] captures(@Nullable Match match) {
        if (match == null) {
            return new Object[] {Lua.NIL};
        }
        return match.captures().isEmpty()
                ? new Object[] {match.text()}
                : match.captures().toArray();
    }
}
