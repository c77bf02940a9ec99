package dev.asobi.spring.test.internal.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a Lua pattern into the items that {@link Matcher} follows. Its classes are Luerl's, which are Latin-1. */
final class LuaPattern {

    private final List<Item> items = new ArrayList<>();

    private final boolean anchored;

    private final String source;

    private final Deque<Integer> openCaptures = new ArrayDeque<>();

    private int captures;

    private int at;

    /** @throws LuaError if the pattern is malformed */
    LuaPattern(String source) {
        this.source = source;
        this.anchored = skip('^');
        while (this.at < source.length()) {
            this.items.add(item());
        }
        if (!this.openCaptures.isEmpty()) {
            throw malformed("a ( is not closed", "");
        }
    }

    private Item item() {
        char first = next("");
        if (first == '(') {
            if (skip(')')) {
                return new Position(this.captures++);
            }
            this.openCaptures.push(this.captures);
            return new Open(this.captures++);
        }
        if (first == ')') {
            if (this.openCaptures.isEmpty()) {
                throw malformed("a ) closes nothing", "");
            }
            return new Close(this.openCaptures.pop());
        }
        if (first == '$' && this.at == this.source.length()) {
            return new End();
        }
        return switch (first) {
            case '%' -> escape(next(""));
            case '[' -> repeated(new Single(set()));
            case '.' -> repeated(new Single((c) -> true));
            default -> repeated(new Single((c) -> c == first));
        };
    }

    private Item escape(char letter) {
        if (letter == 'b' && this.at + 2 <= this.source.length()) {
            return repeated(new Balanced(next(""), next("")));
        }
        if (letter == 'f') {
            throw malformed(
                    "it has a frontier" + LuaError.differs("patterns have no %f", "capture the character before"), "");
        }
        return repeated(new Single(classOf(letter)));
    }

    private Item repeated(Item item) {
        if (skip('?')) {
            return new Repeat(item, 0, 1, true);
        }
        if (skip('-')) {
            return new Repeat(item, 0, Integer.MAX_VALUE, false);
        }
        if (skip('*')) {
            return new Repeat(item, 0, Integer.MAX_VALUE, true);
        }
        return skip('+') ? new Repeat(item, 1, Integer.MAX_VALUE, true) : item;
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

    sealed interface Item {}

    record Single(IntPredicate accepts) implements Item {}

    record Repeat(Item item, int least, int most, boolean greedy) implements Item {}

    record Open(int capture) implements Item {}

    record Close(int capture) implements Item {}

    /** An empty pair of parentheses, which captures where it stands. */
    record Position(int capture) implements Item {}

    record Balanced(char opening, char closing) implements Item {}

    record End() implements Item {}

    /** Looks for a pattern in one text. Each attempt costs the script work, so that endless backtracking is stopped. */
    final class Matcher {

        private static final int FAILED = -1;

        /** The end of a capture that is a position and has no text. */
        private static final int NO_END = -1;

        private final LuaVm vm;

        private final String text;

        private final int[] starts;

        private final int[] ends;

        Matcher(LuaVm vm, String text) {
            this.vm = vm;
            this.text = text;
            this.starts = new int[LuaPattern.this.captures];
            this.ends = new int[LuaPattern.this.captures];
        }

        /** Returns the first match at or after an index, which counts from 0. */
        @Nullable
        Match find(int from) {
            int last = LuaPattern.this.anchored ? Math.min(from, this.text.length()) : this.text.length();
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
            return LuaPattern.this.anchored ? null : find(Math.max(previous.end(), previous.start() + 1));
        }

        /** Returns where the items from this one on end. */
        private int follow(int firstItem, int from) {
            this.vm.budget.spend(Budget.ITEM);
            int at = from;
            for (int index = firstItem; index < LuaPattern.this.items.size() && at != FAILED; index++) {
                Item item = LuaPattern.this.items.get(index);
                if (item instanceof Repeat repeat) {
                    return repeat.greedy() ? longestFirst(repeat, index + 1, at) : shortestFirst(repeat, index + 1, at);
                }
                at = pass(item, at);
            }
            return at;
        }

        private int longestFirst(Repeat repeat, int nextItem, int from) {
            int[] stops = new int[8];
            int count = 0;
            for (int at = from; at != FAILED && count <= repeat.most(); at = pass(repeat.item(), at)) {
                stops = (count < stops.length) ? stops : Arrays.copyOf(stops, 2 * count);
                stops[count++] = at;
                this.vm.budget.spend(Budget.ITEM);
            }
            int end = FAILED;
            while (--count >= repeat.least() && end == FAILED) {
                end = follow(nextItem, stops[count]);
            }
            return end;
        }

        private int shortestFirst(Repeat repeat, int nextItem, int from) {
            int end = FAILED;
            for (int at = from; end == FAILED && at != FAILED; at = pass(repeat.item(), at)) {
                end = follow(nextItem, at);
            }
            return end;
        }

        /** Returns the index after an item that can match in only one way. */
        private int pass(Item item, int at) {
            if (item instanceof Single single) {
                return (at < this.text.length() && single.accepts().test(this.text.charAt(at))) ? at + 1 : FAILED;
            }
            if (item instanceof Balanced pair) {
                return pastClosing(pair, at);
            }
            if (item instanceof Open open) {
                this.starts[open.capture()] = at;
            } else if (item instanceof Close close) {
                this.ends[close.capture()] = at;
            } else if (item instanceof Position position) {
                this.starts[position.capture()] = at;
                this.ends[position.capture()] = NO_END;
            } else if (at < this.text.length()) {
                return FAILED;
            }
            return at;
        }

        private int pastClosing(Balanced pair, int from) {
            if (from >= this.text.length() || this.text.charAt(from) != pair.opening()) {
                return FAILED;
            }
            int depth = 1;
            for (int at = from + 1; at < this.text.length(); at++) {
                char c = this.text.charAt(at);
                depth += (c == pair.closing()) ? -1 : (c == pair.opening()) ? 1 : 0;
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
    }

    /** A match, from its first index to the one after its last. */
    record Match(int start, int end, String text, List<Object> captures) {}
}
