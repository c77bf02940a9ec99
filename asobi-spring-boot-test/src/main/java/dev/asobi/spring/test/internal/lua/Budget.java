package dev.asobi.spring.test.internal.lua;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Estimates a call's work and memory as Asobi counts them, in Erlang's reductions and heap words, and stops a call that
 * takes too much. The costs were measured in Asobi 0.97's sandbox: work from the reductions of loops of 10,000 turns,
 * and memory from the size at which a growing structure exhausts the heap. Luerl frees no table during a call.
 */
public final class Budget {

    public static final long REDUCTIONS_PER_MILLI = 50_000;

    public static final long HEAP_WORDS = 5_000_000;

    static final int OPERAND = 3;

    static final int INDEX = 12;

    static final int OPERATOR = 20;

    static final int BLOCK = 20;

    static final int CALL = 35;

    /** For each item that a library function or {@code #} passes over. */
    static final int ITEM = 5;

    static final int TABLE_WORDS = 140;

    static final int ITEM_WORDS = 8;

    static final int FIELD_WORDS = 20;

    static final int CLOSURE_WORDS = 35;

    private static final int FRAME_WORDS = 80;

    /** Asobi does not limit an input's recursion, strings, or what is kept between calls. These limits protect the JVM. */
    private static final int MAX_DEPTH = 100_000;

    private static final int MAX_STRING_BYTES = 40_000_000;

    private static final long MAX_LIVE_BYTES = 128L << 20;

    /** Finding what is live takes a while, so it waits until this much more has been allocated. */
    private static final long BYTES_BETWEEN_CHECKS = MAX_LIVE_BYTES / 4;

    /** About what the JVM needs for each word of the estimate, at most. */
    private static final int BYTES_PER_WORD = 3;

    private static final int BYTES_PER_REDUCTION = 256;

    private final Deque<Frame> frames = new ArrayDeque<>();

    private List<Object> roots = List.of();

    private boolean running;

    private long reductionsLeft;

    private long wordsLeft;

    private long bytesSinceCheck;

    void start(long reductions, long words, List<Object> roots) {
        this.reductionsLeft = reductions;
        this.wordsLeft = words;
        this.roots = roots;
        this.running = true;
    }

    void stop() {
        this.running = false;
        this.roots = List.of();
        this.frames.clear();
    }

    void spend(long reductions) {
        this.reductionsLeft -= reductions;
        if (this.reductionsLeft < 0) {
            throw new LuaError(
                    LuaError.Kind.OUT_OF_WORK,
                    "it ran too long and was stopped: is this an endless loop? If not, Asobi's Lua differs in speed:"
                            + " spread the work over several ticks");
        }
    }

    /** What the server itself builds for a script, between calls, is free. */
    void allocate(long words) {
        if (this.running) {
            take(words);
            grow(words * BYTES_PER_WORD);
        }
    }

    /** Call this before making a string or a large integer. */
    void allocateBytes(double bytes) {
        checkLength(bytes);
        spend((long) bytes / BYTES_PER_REDUCTION);
        grow((long) bytes);
    }

    static void checkLength(double bytes) {
        if (bytes > MAX_STRING_BYTES) {
            throw LuaError.fatal("a string would be longer than " + MAX_STRING_BYTES + " bytes");
        }
    }

    /** Checks that there is room for something that is freed again at once. */
    void reserve(long words) {
        take(words);
        take(-words);
    }

    void enter(Frame frame) {
        take((this.frames.size() < MAX_DEPTH) ? wordsOf(frame) : Integer.MAX_VALUE);
        this.frames.push(frame);
    }

    void leave() {
        this.wordsLeft += wordsOf(this.frames.pop());
    }

    private void take(long words) {
        this.wordsLeft -= words;
        if (this.wordsLeft < 0) {
            throw LuaError.fatal("it used too much memory and was stopped"
                    + LuaError.differs(
                            "one call can make about 27,000 small tables, or nest about 60,000 calls",
                            "keep numbers in one flat table, or spread the work over several ticks"));
        }
    }

    private void grow(long bytes) {
        this.bytesSinceCheck += bytes;
        if (this.bytesSinceCheck > BYTES_BETWEEN_CHECKS && bytes > 0) {
            if (liveBytes() > MAX_LIVE_BYTES) {
                throw LuaError.fatal("the script holds more than " + (MAX_LIVE_BYTES >> 20)
                        + " MiB, which is the embedded server's limit: does something grow without end?");
            }
            this.bytesSinceCheck = 0;
        }
    }

    private long liveBytes() {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Object> pending = new ArrayList<>(this.roots);
        for (Frame frame : this.frames) {
            pending.add(frame.slots());
            pending.add(frame.varargs());
        }
        long bytes = 0;
        while (!pending.isEmpty()) {
            Object value = pending.remove(pending.size() - 1);
            if (value instanceof String text) {
                bytes += (text.length() < 64 || seen.add(text)) ? text.length() : 0;
            } else if (value instanceof BigInteger number) {
                bytes += number.bitLength() / 8;
            } else if (value instanceof Object[] values) {
                Collections.addAll(pending, values);
            } else if (value instanceof Frame.Variable variable) {
                pending.add(variable.value);
            } else if (value instanceof LuaFunction function && seen.add(function)) {
                bytes += (long) CLOSURE_WORDS * BYTES_PER_WORD;
                pending.add(function.captured);
            } else if (value instanceof LuaTable table && seen.add(table)) {
                bytes += (TABLE_WORDS + (long) FIELD_WORDS * table.size()) * BYTES_PER_WORD;
                pending.add(table.metatable());
                table.forEach((key, item) -> Collections.addAll(pending, key, item));
            }
        }
        return bytes;
    }

    private static long wordsOf(Frame frame) {
        return FRAME_WORDS + (long) frame.slots().length + frame.varargs().length;
    }
}
