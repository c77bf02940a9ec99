package dev.asobi.spring.test.internal.lua;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/** Reads a Lua pattern into the items that {@link PatternMatcher} follows. */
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
            throw malformed("a ( is not closed");
        }
    }

    int captures() {
        return this.captures;
    }

    private Item item() {
        char first = next();
        if (first == '(') {
            if (skip(')')) {
                return new Position(this.captures++);
            }
            this.openCaptures.push(this.captures);
            return new Open(this.captures++);
        }
        if (first == ')') {
            if (this.openCaptures.isEmpty()) {
                throw malformed("a ) closes nothing");
            }
            return new Close(this.openCaptures.pop());
        }
        if (first == '$' && this.at == this.source.length()) {
            return new End();
        }
        return switch (first) {
            case '%' -> escape(next());
            case '[' -> run(set());
            case '.' -> run((c) -> true);
            default -> run((c) -> c == first);
        };
    }

    private Item escape(char letter) {
        if (letter == 'b') {
            return new Balanced(next(), next());
        }
        if (letter == 'f') {
            if (!skip('[')) {
                throw malformed("%f needs a set in brackets");
            }
            return new Frontier(set());
        }
        if (letter >= '0' && letter <= '9') {
            int capture = letter - '1';
            if (capture < 0 || capture >= this.captures || this.openCaptures.contains(capture)) {
                throw malformed("%" + letter + " names no finished capture");
            }
            return new SameAs(capture);
        }
        return run(classOf(letter));
    }

    private Run run(IntPredicate accepts) {
        if (skip('?')) {
            return new Run(accepts, 0, 1, true);
        }
        if (skip('-')) {
            return new Run(accepts, 0, Integer.MAX_VALUE, false);
        }
        if (skip('*')) {
            return new Run(accepts, 0, Integer.MAX_VALUE, true);
        }
        return new Run(accepts, 1, skip('+') ? Integer.MAX_VALUE : 1, true);
    }

    /** Reads what follows a {@code [}. The first member can be a {@code ]}. */
    private IntPredicate set() {
        boolean negated = skip('^');
        IntPredicate members = member();
        while (!skip(']')) {
            members = members.or(member());
        }
        return negated ? members.negate() : members;
    }

    private IntPredicate member() {
        char low = next();
        if (low == '%') {
            return classOf(next());
        }
        char high = (!this.source.startsWith("-]", this.at) && skip('-')) ? next() : low;
        return (c) -> c >= low && c <= high;
    }

    private static IntPredicate classOf(char letter) {
        IntPredicate named = switch (Character.toLowerCase(letter)) {
            case 'a' -> Character::isLetter;
            case 'c' -> Character::isISOControl;
            case 'd' -> Character::isDigit;
            case 'g' -> LuaPattern::isVisible;
            case 'l' -> Character::isLowerCase;
            case 'p' -> (c) -> isVisible(c) && !Character.isLetterOrDigit(c);
            case 's' -> (c) -> c == ' ' || (c >= '\t' && c <= '\r');
            case 'u' -> Character::isUpperCase;
            case 'w' -> Character::isLetterOrDigit;
            case 'x' -> (c) -> Character.digit(c, 16) >= 0;
            default -> null;
        };
        if (named == null) {
            return (c) -> c == letter;
        }
        IntPredicate ascii = named.and((c) -> c < 128);
        return Character.isUpperCase(letter) ? ascii.negate() : ascii;
    }

    private static boolean isVisible(int c) {
        return c > ' ' && c <= '~';
    }

    private boolean skip(char expected) {
        boolean found = this.at < this.source.length() && this.source.charAt(this.at) == expected;
        this.at += found ? 1 : 0;
        return found;
    }

    private char next() {
        if (this.at == this.source.length()) {
            throw malformed("it ends too soon");
        }
        return this.source.charAt(this.at++);
    }

    private LuaError malformed(String cause) {
        return new LuaError("malformed pattern " + Lua.textOf(this.source) + ": " + cause);
    }

    sealed interface Item {}

    /** One character, or a repetition of it. */
    record Run(IntPredicate accepts, int least, int most, boolean greedy) implements Item {}

    record Open(int capture) implements Item {}

    record Close(int capture) implements Item {}

    /** An empty pair of parentheses, which captures where it stands. */
    record Position(int capture) implements Item {}

    record SameAs(int capture) implements Item {}

    record Balanced(char opening, char closing) implements Item {}

    record Frontier(IntPredicate inside) implements Item {}

    record End() implements Item {}
}
