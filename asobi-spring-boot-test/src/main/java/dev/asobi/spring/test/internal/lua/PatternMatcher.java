package dev.asobi.spring.test.internal.lua;

import dev.asobi.spring.test.internal.lua.LuaPattern.Balanced;
import dev.asobi.spring.test.internal.lua.LuaPattern.Close;
import dev.asobi.spring.test.internal.lua.LuaPattern.Item;
import dev.asobi.spring.test.internal.lua.LuaPattern.Open;
import dev.asobi.spring.test.internal.lua.LuaPattern.Position;
import dev.asobi.spring.test.internal.lua.LuaPattern.Repeat;
import dev.asobi.spring.test.internal.lua.LuaPattern.Single;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for a pattern in one text. Each attempt costs the script work, so that endless backtracking is stopped. */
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
        this.vm.budget.spend(Budget.ITEM);
        int at = from;
        for (int index = firstItem; index < this.pattern.items.size() && at != FAILED; index++) {
            Item item = this.pattern.items.get(index);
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

    /** A match, from its first index to the one after its last. */
    record Match(int start, int end, String text, List<Object> captures) {}
}
