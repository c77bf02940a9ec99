package dev.asobi.spring.test.internal.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/** Reads a Lua pattern into the items that {@link PatternMatcher} follows. Its classes are Luerl's, which are Latin-1. */
final class LuaPattern {

    final List<Item> items = new ArrayList<>();

    final boolean anchored;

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

    int captures() {
        return this.captures;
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
}
