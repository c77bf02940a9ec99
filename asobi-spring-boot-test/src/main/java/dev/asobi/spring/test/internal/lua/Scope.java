package dev.asobi.spring.test.internal.lua;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names that one function can see while it is being compiled, and their slots in its {@link Frame}. */
final class Scope {

    static final int GLOBAL = -1;

    final String file;

    final List<Capture> captures = new ArrayList<>();

    private final @Nullable Scope outer;

    private final Map<String, Integer> captured = new HashMap<>();

    private Map<String, Integer> locals = new HashMap<>();

    private int size;

    Scope(String file, @Nullable Scope outer) {
        this.file = file;
        this.outer = outer;
    }

    int size() {
        return this.size;
    }

    int declare(String name) {
        this.locals.put(name, this.size);
        return this.size++;
    }

    int resolve(String name) {
        Integer known = this.locals.getOrDefault(name, this.captured.get(name));
        if (known != null) {
            return known;
        }
        int outerSlot = (this.outer != null) ? this.outer.resolve(name) : GLOBAL;
        if (outerSlot == GLOBAL) {
            return GLOBAL;
        }
        this.captures.add(new Capture(outerSlot, this.size));
        this.captured.put(name, this.size);
        return this.size++;
    }

    /** Compiles a block, whose locals end with it. */
    <T> T inBlock(Supplier<T> block) {
        Map<String, Integer> before = this.locals;
        this.locals = new HashMap<>(before);
        T result = block.get();
        this.locals = before;
        return result;
    }

    /** A variable of the enclosing function that this one uses. */
    record Capture(int outerSlot, int slot) {}
}
