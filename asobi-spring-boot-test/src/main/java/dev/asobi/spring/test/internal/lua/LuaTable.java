package dev.asobi.spring.test.internal.lua;

import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A table, kept in the order in which the server's {@code pairs} gives it: 1, 2, 3 and so on, then the other keys sorted. */
public final class LuaTable {

    final long serial;

    /** The flat object that this table was made from, until it is written to. It saves converting it back. */
    @Nullable
    JsonNode source;

    private final LuaVm vm;

    private Object[] keys = Lua.NONE;

    private Object[] values = Lua.NONE;

    private int size;

    private @Nullable LuaTable metatable;

    public LuaTable(LuaVm vm) {
        this.vm = vm;
        this.serial = vm.nextSerial();
    }

    /** Reads a key, whatever the metatable says. */
    public Object get(Object key) {
        int index = find(normalise(key));
        return (index >= 0) ? this.values[index] : Lua.NIL;
    }

    /** Writes a key, whatever the metatable says. */
    public LuaTable set(Object key, Object value) {
        if (key == Lua.NIL) {
            throw new LuaError("a table's key is nil");
        }
        Object normal = normalise(key);
        Object old = put(normal, value);
        if (this.vm.predatesCall(this.serial)) {
            this.vm.onUndo(() -> put(normal, old));
        }
        return this;
    }

    public void setMetatable(@Nullable LuaTable metatable) {
        LuaTable old = this.metatable;
        this.metatable = metatable;
        if (this.vm.predatesCall(this.serial)) {
            this.vm.onUndo(() -> this.metatable = old);
        }
    }

    public void forEach(BiConsumer<Object, Object> action) {
        for (int i = 0; i < this.size; i++) {
            action.accept(this.keys[i], this.values[i]);
        }
    }

    @Nullable
    LuaTable metatable() {
        return this.metatable;
    }

    /** The last index before the first gap. As in Luerl, a gap at 1 alone does not count. */
    int length() {
        int skipped = (this.size > 0 && this.keys[0].equals(2L)) ? 1 : 0;
        int low = 0;
        int high = this.size;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (this.keys[middle - 1] instanceof Long index && index == middle + skipped) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low + skipped;
    }

    /** The entry after a key, which need not be in the table any more, or the first after nil. */
    Object[] next(Object key) {
        int found = (key != Lua.NIL) ? find(normalise(key)) : -1;
        int index = (found >= 0) ? found + 1 : -found - 1;
        return (index < this.size) ? new Object[] {this.keys[index], this.values[index]} : new Object[] {Lua.NIL};
    }

    private static boolean isIndex(Object key) {
        return key instanceof Long index && index > 0;
    }

    private Object put(Object key, Object value) {
        this.source = null;
        // Most tables are built in key order.
        boolean last = this.size == 0 || compare(this.keys[this.size - 1], key) < 0;
        int index = last ? -this.size - 1 : find(key);
        if (index < 0) {
            if (value != Lua.NIL) {
                insert(-index - 1, key, value);
            }
            return Lua.NIL;
        }
        Object old = this.values[index];
        if (value != Lua.NIL) {
            this.values[index] = value;
        } else {
            this.size--;
            System.arraycopy(this.keys, index + 1, this.keys, index, this.size - index);
            System.arraycopy(this.values, index + 1, this.values, index, this.size - index);
        }
        return old;
    }

    private void insert(int index, Object key, Object value) {
        if (this.size == this.keys.length) {
            this.keys = Arrays.copyOf(this.keys, Math.max(6, 2 * this.size));
            this.values = Arrays.copyOf(this.values, this.keys.length);
        }
        System.arraycopy(this.keys, index, this.keys, index + 1, this.size - index);
        System.arraycopy(this.values, index, this.values, index + 1, this.size - index);
        this.keys[index] = key;
        this.values[index] = value;
        this.size++;
    }

    private int find(Object key) {
        if (key instanceof Long index
                && index > 0
                && index <= this.size
                && index.equals(this.keys[(int) (index - 1)])) {
            return (int) (index - 1);
        }
        return Arrays.binarySearch(this.keys, 0, this.size, key, LuaTable::compare);
    }

    private static Object normalise(Object key) {
        return (key instanceof Double number && number == (double) number.longValue()) ? number.longValue() : key;
    }

    private static int compare(Object a, Object b) {
        if (a instanceof String left && b instanceof String right) {
            return left.compareTo(right);
        }
        int byKind = Integer.compare(rank(a), rank(b));
        if (byKind != 0) {
            return byKind;
        }
        if (a instanceof Number left && b instanceof Number right) {
            return Operators.compare(left, right);
        }
        return Long.compare(serialOf(a), serialOf(b));
    }

    private static int rank(Object key) {
        if (key instanceof Number) {
            return isIndex(key) ? 0 : 1;
        }
        if (key instanceof String) {
            return 5;
        }
        return (key instanceof Boolean) ? 2 : (key instanceof Lua.Opaque) ? 3 : 4;
    }

    private static long serialOf(Object key) {
        if (key instanceof LuaTable table) {
            return table.serial;
        }
        return (key instanceof LuaFunction function) ? function.serial : Lua.isTrue(key) ? 1 : 0;
    }
}
