package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.LuaPattern.Balanced;
import dev.asobi.spring.test.internal.lua.LuaPattern.Close;
import dev.asobi.spring.test.internal.lua.LuaPattern.Frontier;
import dev.asobi.spring.test.internal.lua.LuaPattern.Item;
import dev.asobi.spring.test.internal.lua.LuaPattern.Open;
import dev.asobi.spring.test.internal.lua.LuaPattern.Position;
import dev.asobi.spring.test.internal.lua.LuaPattern.Run;
import dev.asobi.spring.test.internal.lua.LuaPattern.SameAs;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for a pattern in one text. Each attempt costs the script a step, so that endless backtracking is stopped. */
final class PatternMatcher {

    private static final int FAILED = -1;

    /** The end of a capture that is a position and has no text. */
    private static final int NO_END = -1;

    private final LuaVm vm;

    private final LuaPattern pattern;

    private final String text;

    private final int[] starts;

    private final int[] ends;

    PatternMatcher(LuaVm vm, LuaPattern pattern, String text) {
        this.vm = vm;
        this.pattern = pattern;
        this.text = text;
        this.starts = new int[pattern.captures()];
        this.ends = new int[pattern.captures()];
    }

    /** Returns the first match at or after an index, which counts from 0. */
    @Nullable
    Match find(int from) {
        int last = this.pattern.anchored ? Math.min(from, this.text.length()) : this.text.length();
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
        return this.pattern.anchored ? null : find(Math.max(previous.end(), previous.start() + 1));
    }

    /** Returns where the items from this one on end. */
    private int follow(int firstItem, int from) {
        this.vm.spend(1);
        int at = from;
        for (int index = firstItem; index < this.pattern.items.size() && at != FAILED; index++) {
            Item item = this.pattern.items.get(index);
            if (item instanceof Run run && run.least() != run.most()) {
                return run.greedy() ? longestFirst(run, index + 1, at) : shortestFirst(run, index + 1, at);
            }
            at = pass(item, at);
        }
        return at;
    }

    private int longestFirst(Run run, int nextItem, int from) {
        int length = 0;
        while (length < run.most() && accepts(run, from + length)) {
            length++;
        }
        int end = FAILED;
        for (; length >= run.least() && end == FAILED; length--) {
            end = follow(nextItem, from + length);
        }
        return end;
    }

    private int shortestFirst(Run run, int nextItem, int from) {
        int end = follow(nextItem, from);
        for (int at = from; end == FAILED && accepts(run, at); at++) {
            end = follow(nextItem, at + 1);
        }
        return end;
    }

    /** Returns the index after an item that can match in only one way. */
    private int pass(Item item, int at) {
        if (item instanceof Run run) {
            return accepts(run, at) ? at + 1 : FAILED;
        }
        if (item instanceof SameAs same) {
            return (captured(same.capture()) instanceof String earlier && this.text.startsWith(earlier, at))
                    ? at + earlier.length()
                    : FAILED;
        }
        if (item instanceof Balanced pair) {
            return pastClosing(pair, at);
        }
        if (item instanceof Frontier frontier) {
            return (!frontier.inside().test(charAt(at - 1)) && frontier.inside().test(charAt(at))) ? at : FAILED;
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
        if (charAt(from) != pair.opening()) {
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

    private boolean accepts(Run run, int at) {
        return at < this.text.length() && run.accepts().test(this.text.charAt(at));
    }

    /** Lua sees a zero before and after the text. */
    private char charAt(int at) {
        return (at >= 0 && at < this.text.length()) ? this.text.charAt(at) : 0;
    }

    private Object captured(int capture) {
        return (this.ends[capture] == NO_END)
                ? (Object) (this.starts[capture] + 1L)
                : this.text.substring(this.starts[capture], this.ends[capture]);
    }

    /** A match, from its first index to the one after its last. */
    record Match(int start, int end, String text, List<Object> captures) {}
}
