package dev.asobi.spring.test.internal.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A Lua pattern, compiled to lambdas that look for it in one text. Its classes are Luerl's, which are Latin-1. Each attempt
 * costs the script work, so that endless backtracking is stopped.
 */
final class LuaPattern {

    private static final int FAILED = -1;

    /** The end of a capture that is a position and has no text. */
    private static final int NO_END = -1;

    /** The quantifier of an item that has none. */
    private static final char ONCE = '1';

    private final List<Item> items = new ArrayList<>();

    private final Budget budget;

    private final String source;

    private final String text;

    private final boolean anchored;

    private final Deque<Integer> openCaptures = new ArrayDeque<>();

    /** Where each capture starts and ends in the text, as of the latest attempt. */
    private final int[] starts;

    private final int[] ends;

    private int captures;

    /** How much of the source has been read. */
    private int at;

    /** @throws LuaError if the pattern is malformed */
    LuaPattern(Budget budget, String source, String text) {
        this.budget = budget;
        this.source = source;
        this.text = text;
        this.anchored = skip('^');
        while (this.at < source.length()) {
            this.items.add(item());
        }
        if (!this.openCaptures.isEmpty()) {
            throw malformed("a ( is not closed", "");
        }
        this.starts = new int[this.captures];
        this.ends = new int[this.captures];
        Arrays.fill(this.ends, NO_END);
    }

    private Item item() {
        char first = next("");
        if (first == '(') {
            int capture = this.captures++;
            // An empty pair of parentheses gets no end, and so captures where it stands.
            if (!skip(')')) {
                this.openCaptures.push(capture);
            }
            return new Item((at) -> this.starts[capture] = at, ONCE);
        }
        if (first == ')') {
            if (this.openCaptures.isEmpty()) {
                throw malformed("a ) closes nothing", "");
            }
            int capture = this.openCaptures.pop();
            return new Item((at) -> this.ends[capture] = at, ONCE);
        }
        if (first == '$' && this.at == this.source.length()) {
            return new Item((at) -> (at < this.text.length()) ? FAILED : at, ONCE);
        }
        return switch (first) {
            case '%' -> escape(next(""));
            case '[' -> single(set());
            case '.' -> single((c) -> true);
            default -> single((c) -> c == first);
        };
    }

    private Item escape(char letter) {
        if (letter == 'b' && this.at + 2 <= this.source.length()) {
            char opening = next("");
            char closing = next("");
            return new Item((at) -> pastClosing(opening, closing, at), quantifier());
        }
        if (letter == 'f') {
            throw malformed(
                    "it has a frontier" + LuaError.differs("patterns have no %f", "capture the character before"), "");
        }
        return single(classOf(letter));
    }

    private Item single(IntPredicate accepts) {
        return new Item(
                (at) -> (at < this.text.length() && accepts.test(this.text.charAt(at))) ? at + 1 : FAILED,
                quantifier());
    }

    private char quantifier() {
        return (skip('?') || skip('-') || skip('*') || skip('+')) ? this.source.charAt(this.at - 1) : ONCE;
    }

    /** Reads what follows a {@code [}. The first member can be a {@code ]}. */
    private IntPredicate set() {
        boolean negated = skip('^');
        IntPredicate members = skip(']') ? (c) -> c == ']' : (c) -> false;
        while (!skip(']')) {
            members = members.or(member());
        }
        return negated ? members.negate() : members;
    }

    private IntPredicate member() {
        String unclosed = " (missing ']')";
        char low = next(unclosed);
        if (low == '%') {
            return classOf(next(unclosed));
        }
        char high = (!this.source.startsWith("-]", this.at) && skip('-')) ? next(unclosed) : low;
        return (c) -> within(c, low, high);
    }

    private IntPredicate classOf(char letter) {
        IntPredicate named = switch (Character.toLowerCase(letter)) {
            case 'a' -> (c) -> isLower(c) || isUpper(c);
            case 'c' -> (c) -> c < 32 || within(c, 128, 159);
            case 'd' -> (c) -> within(c, '0', '9');
            case 'g' -> (c) -> within(c, 33, 126) || c > 160;
            case 'l' -> LuaPattern::isLower;
            case 'p' -> (c) -> "!\"#$%&'()*+,-./:;<=>?[\\]^_`~\327\367".indexOf(c) >= 0 || within(c, 161, 191);
            case 's' -> (c) -> c == ' ' || within(c, '\t', '\r') || c == 160;
            case 'u' -> LuaPattern::isUpper;
            case 'w' -> LuaPattern::isAlphanumeric;
            case 'x' -> (c) -> Character.digit(c, 16) >= 0;
            case 'z' -> (c) -> c == 0;
            default -> null;
        };
        if (named != null) {
            return isUpper(letter) ? named.negate() : named;
        }
        if (isAlphanumeric(letter)) {
            String hint = within(letter, '1', '9')
                    ? LuaError.differs("patterns have no back references", "capture both parts and compare them")
                    : LuaError.differs("% escapes no letter or digit", "leave the % out");
            throw malformed("%" + letter + " is no class" + hint, Lua.bytesOf(" (class " + letter + ")"));
        }
        return (c) -> c == letter;
    }

    static boolean isLower(int c) {
        return within(c, 'a', 'z') || (c >= 224 && c != 247);
    }

    static boolean isUpper(int c) {
        return within(c, 'A', 'Z') || (within(c, 192, 223) && c != 215);
    }

    private static boolean isAlphanumeric(int c) {
        return isLower(c) || isUpper(c) || within(c, '0', '9');
    }

    private static boolean within(int c, int low, int high) {
        return c >= low && c <= high;
    }

    private boolean skip(char expected) {
        boolean found = this.at < this.source.length() && this.source.charAt(this.at) == expected;
        this.at += found ? 1 : 0;
        return found;
    }

    private char next(String luerlDetail) {
        if (this.at == this.source.length()) {
            throw malformed("it ends too soon", luerlDetail);
        }
        return this.source.charAt(this.at++);
    }

    private LuaError malformed(String cause, String luerlDetail) {
        return new LuaError("malformed pattern " + Lua.textOf(this.source) + ": " + cause)
                .caughtAs("malformed pattern" + luerlDetail);
    }

    /** Returns the first match at or after an index, which counts from 0. */
    @Nullable
    Match find(int from) {
        int last = this.anchored ? Math.min(from, this.text.length()) : this.text.length();
        for (int start = from; start <= last; start++) {
            int end = follow(0, start);
            if (end != FAILED) {
                List<Object> captures = IntStream.range(0, this.starts.length)
                        .mapToObj(this::captured)
                        .toList();
                return new Match(start, end, this.text.substring(start, end), captures);
            }
        }
        return null;
    }

    /** Returns the match that does not overlap the one before. An anchored pattern has no second. */
    @Nullable
    Match findAfter(Match previous) {
        return this.anchored ? null : find(Math.max(previous.end(), previous.start() + 1));
    }

    /** Returns where the items from this one on end. */
    private int follow(int firstItem, int from) {
        this.budget.spend(Budget.ITEM);
        int at = from;
        for (int index = firstItem; index < this.items.size() && at != FAILED; index++) {
            Item item = this.items.get(index);
            if (item.quantifier() != ONCE) {
                return (item.quantifier() == '-')
                        ? shortestFirst(item, index + 1, at)
                        : longestFirst(item, index + 1, at);
            }
            at = item.step().applyAsInt(at);
        }
        return at;
    }

    private int longestFirst(Item item, int nextItem, int from) {
        int least = (item.quantifier() == '+') ? 1 : 0;
        int most = (item.quantifier() == '?') ? 1 : Integer.MAX_VALUE;
        int[] stops = new int[8];
        int count = 0;
        for (int at = from; at != FAILED && count <= most; at = item.step().applyAsInt(at)) {
            stops = (count < stops.length) ? stops : Arrays.copyOf(stops, 2 * count);
            stops[count++] = at;
            this.budget.spend(Budget.ITEM);
        }
        int end = FAILED;
        while (--count >= least && end == FAILED) {
            end = follow(nextItem, stops[count]);
        }
        return end;
    }

    private int shortestFirst(Item item, int nextItem, int from) {
        int end = FAILED;
        for (int at = from; end == FAILED && at != FAILED; at = item.step().applyAsInt(at)) {
            end = follow(nextItem, at);
        }
        return end;
    }

    private int pastClosing(char opening, char closing, int from) {
        if (from >= this.text.length() || this.text.charAt(from) != opening) {
            return FAILED;
        }
        int depth = 1;
        for (int at = from + 1; at < this.text.length(); at++) {
            char c = this.text.charAt(at);
            depth += (c == closing) ? -1 : (c == opening) ? 1 : 0;
            if (depth == 0) {
                return at + 1;
            }
        }
        return FAILED;
    }

    private Object captured(int capture) {
        return (this.ends[capture] == NO_END)
                ? (Object) (this.starts[capture] + 1L)
                : this.text.substring(this.starts[capture], this.ends[capture]);
    }

    /** @param step matches once at an index of the text, and gives the index after that or {@code FAILED} */
    private record Item(IntUnaryOperator step, char quantifier) {}

    /** A match, from its first index to the one after its last. */
    record Match(int start, int end, String text, List<Object> captures) {}
}
