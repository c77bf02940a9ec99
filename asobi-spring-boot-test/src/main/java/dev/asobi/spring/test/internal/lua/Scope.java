package dev.asobi.spring.test.internal.lua;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names that one function can see while it is being compiled, and their slots in its {@link Frame}.
 *
 * <p>Luerl decides by name which locals a closure may reach, and overlooks every use in a block that declares the same
 * name, even one before the declaration. A closure that uses such a local crashes, so the same sets are kept here.
 */
final class Scope {

    final boolean vararg;

    /** The locals of enclosing functions that this one uses: for each of its own slots, the enclosing function's. */
    final Map<Integer, Integer> captures = new LinkedHashMap<>();

    private final @Nullable Scope outer;

    private final String localFunctionName;

    private final Map<String, Local> captured = new HashMap<>();

    private final Deque<Block> blocks = new ArrayDeque<>();

    private int size;

    /** @param localFunctionName the name after {@code local function}, or empty for any other function */
    Scope(@Nullable Scope outer, boolean vararg, String localFunctionName) {
        this.outer = outer;
        this.vararg = vararg;
        this.localFunctionName = localFunctionName;
    }

    int size() {
        return this.size;
    }

    void openBlock() {
        this.blocks.push(new Block());
    }

    void closeBlock() {
        Block block = this.blocks.pop();
        if (!this.blocks.isEmpty()) {
            block.used.stream()
                    .filter((name) -> !block.locals.containsKey(name))
                    .forEach(this::use);
            block.usedByClosures.stream()
                    .filter((name) -> !block.locals.containsKey(name))
                    .forEach(this::useInClosure);
        } else if (this.outer != null) {
            block.used.forEach(this.outer::useInClosure);
        }
    }

    int declare(String name) {
        Block block = this.blocks.element();
        block.locals.put(name, new Local(this.size, block.usedByClosures, false));
        return this.size++;
    }

    void use(String name) {
        Block block = this.blocks.element();
        if (!block.locals.containsKey(name)) {
            block.used.add(name);
        }
    }

    /** Returns {@code null} for a global. */
    @Nullable
    Local resolve(String name) {
        for (Block block : this.blocks) {
            if (block.locals.containsKey(name)) {
                return block.locals.get(name);
            }
        }
        if (!this.captured.containsKey(name) && this.outer != null) {
            Local local = this.outer.resolve(name);
            if (local != null) {
                this.captures.put(this.size, local.slot());
                this.captured.put(name, new Local(this.size++, local.reachable(), true));
            }
        }
        return this.captured.get(name);
    }

    boolean isInsideLocalFunction(String name) {
        return this.localFunctionName.equals(name) || (this.outer != null && this.outer.isInsideLocalFunction(name));
    }

    private void useInClosure(String name) {
        use(name);
        this.blocks.element().usedByClosures.add(name);
    }

    /** @param reachable the names in its block that closures can reach, complete once the file is compiled */
    record Local(int slot, Set<String> reachable, boolean captured) {}

    private static final class Block {

        private final Map<String, Local> locals = new HashMap<>();

        /** The names that were used while the block had not declared them. */
        private final Set<String> used = new HashSet<>();

        private final Set<String> usedByClosures = new HashSet<>();
    }
}
