package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.Library.Args;
import dev.asobi.spring.test.internal.lua.LuaPattern.Match;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The table {@code string}. Luerl takes each byte for a Latin-1 character, so a change of case breaks UTF-8. */
final class StringLibrary {

    private static final Pattern CAPTURE = Pattern.compile("%([%\\d])");

    static final Library LIBRARY = new Library("string.")
            .function("len", (args) -> (long) args.string(0).length())
            .function("sub", (args) -> made(args, slice(args.string(0), args.integer(1), args.integer(2, -1))))
            .function("byte", StringLibrary::bytes)
            .function("char", StringLibrary::characters)
            .function("upper", (args) -> map(args, (c) -> (LuaPattern.isLower(c) && c != 255) ? c - 32 : c))
            .function("lower", (args) -> map(args, (c) -> (LuaPattern.isUpper(c) && c != 223) ? c + 32 : c))
            .function(
                    "reverse",
                    (args) -> made(
                            args, new StringBuilder(args.string(0)).reverse().toString()))
            .function("rep", (args) -> repeat(args.withDefaults(2, "")))
            .function("format", StringFormat::format)
            .function("find", (args) -> find(args.withDefaults(2, 1.0, Lua.NIL)))
            .function("match", (args) -> match(args.withDefaults(2, 1.0)))
            .function("gsub", StringLibrary::substitute)
            .function("gmatch", (args) -> {
                throw args.error("fails"
                        + LuaError.differs("it has no gmatch", "write text:gsub(pattern, function(word) ... end)"));
            })
            .function("dump", (args) -> {
                throw args.error("always fails in Asobi's Lua");
            });

    private StringLibrary() {}

    private static String slice(String text, long first, long last) {
        long from = Math.max(1, (first < 0) ? text.length() + first + 1 : first);
        long to = Math.min(text.length(), (last < 0) ? text.length() + last + 1 : last);
        return (from <= to) ? text.substring((int) from - 1, (int) to) : "";
    }

    private static Object bytes(Args args) {
        String part = slice(args.string(0), args.integer(1, 1), args.integer(2, args.integer(1, 1)));
        args.vm().budget.spend((long) Budget.ITEM * part.length());
        return part.isEmpty() ? Lua.NIL : part.chars().asLongStream().boxed().toArray();
    }

    private static String characters(Args args) {
        if (args.count() == 1 && !args.has(0)) {
            return "";
        }
        return textOf(IntStream.range(0, args.count()).map((index) -> (int) args.integerWithin(index, 0, 255)));
    }

    private static String map(Args args, IntUnaryOperator change) {
        args.vm().budget.spend(args.string(0).length());
        return made(args, textOf(args.string(0).chars().map(change)));
    }

    private static String made(Args args, String text) {
        args.vm().budget.allocateBytes(text.length());
        return text;
    }

    private static String textOf(IntStream codes) {
        int[] all = codes.toArray();
        return new String(all, 0, all.length);
    }

    private static Object repeat(Args args) {
        String text = args.string(0);
        long count = Math.max(0, args.integer(1));
        String separator = args.string(2);
        args.vm().budget.allocateBytes((double) count * Math.max(1, text.length() + separator.length()));
        return (count == 0) ? "" : text + (separator + text).repeat((int) count - 1);
    }

    private static Object find(Args args) {
        String text = args.string(0);
        String pattern = args.string(1);
        int start = start(args);
        if (start > text.length()) {
            return Lua.NIL;
        }
        if (Lua.isTrue(args.get(3))) {
            if (pattern.isEmpty()) {
                throw LuaError.fatal("string.find has nothing to look for"
                        + LuaError.differs("a plain search for \"\" fails", "test for an empty string first"));
            }
            long index = text.indexOf(pattern, start);
            return (index >= 0) ? new Object[] {index + 1, index + pattern.length()} : Lua.NIL;
        }
        Match match = matcher(args, text).find(start);
        if (match == null) {
            return Lua.NIL;
        }
        return Operators.prepend(
                match.start() + 1L,
                Operators.prepend((long) match.end(), match.captures().toArray()));
    }

    /** In Luerl nothing matches an empty string, and a captured position counts from where the search began. */
    private static Object match(Args args) {
        String text = args.string(0);
        args.string(1);
        int start = start(args);
        Match match =
                (start < text.length()) ? matcher(args, text.substring(start)).find(0) : null;
        return (match != null) ? captures(match) : Lua.NIL;
    }

    private static Object substitute(Args args) {
        String text = args.string(0);
        args.value(2);
        long limit = (args.count() > 3) ? args.integerWithin(3, 1, Long.MAX_VALUE) : Long.MAX_VALUE;
        LuaPattern matcher = matcher(args, text);
        StringBuilder result = new StringBuilder();
        long count = 0;
        int copied = 0;
        for (Match match = matcher.find(0); match != null && count < limit; match = matcher.findAfter(match)) {
            String replacement = replacement(args, match);
            Budget.checkLength((double) result.length() + replacement.length());
            result.append(text, copied, match.start()).append(replacement);
            copied = match.end();
            count++;
        }
        return new Object[] {
            made(args, result.append(text, copied, text.length()).toString()), count
        };
    }

    private static String replacement(Args args, Match match) {
        Object rule = args.get(2);
        if (rule instanceof LuaTable || rule instanceof LuaFunction) {
            Object[] captures = captures(match);
            String text = Lua.stringOf(
                    (rule instanceof LuaTable)
                            ? Operators.index(args.vm(), rule, captures[0], "the replacements")
                            : Operators.first(args.vm(), rule, captures));
            return (text != null) ? text : match.text();
        }
        String template = Lua.stringOf(rule);
        return CAPTURE.matcher((template != null) ? template : "")
                .replaceAll((reference) -> Matcher.quoteReplacement(made(args, captured(match, reference.group(1)))));
    }

    private static String captured(Match match, String reference) {
        if (reference.equals("%") || reference.equals("0")) {
            return reference.equals("%") ? "%" : match.text();
        }
        int number = Integer.parseInt(reference);
        if (number > match.captures().size()) {
            throw new LuaError("the pattern has no capture " + number
                            + LuaError.differs("%1 never stands for the whole match", "write %0 for that"))
                    .caughtAs("invalid index in 'capture': " + number);
        }
        return match.captures().get(number - 1).toString();
    }

    private static LuaPattern matcher(Args args, String text) {
        return new LuaPattern(args.vm().budget, args.string(1), text);
    }

    private static int start(Args args) {
        long index = args.integer(2, 1);
        int length = args.string(0).length();
        return (int) Math.min(length + 1L, Math.max(0, (index < 0) ? length + index : index - 1));
    }

    private static Object[] captures(Match match) {
        return match.captures().isEmpty()
                ? new Object[] {match.text()}
                : match.captures().toArray();
    }
}
