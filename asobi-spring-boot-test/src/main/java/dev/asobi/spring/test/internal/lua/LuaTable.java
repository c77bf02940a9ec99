package dev.asobi.spring.test.internal.lua;

import java.math.BigInteger;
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

    /** The highest index that was ever written, which is the size of Luerl's array. */
    private long slots;

    private @Nullable LuaTable metatable;

    /** The serial at which the table was made, or last saved whole for undoing. */
    private long savedAt;

    /** The writes that were saved one by one since then. */
    private int savedWrites;

    public LuaTable(LuaVm vm) {
        this.vm = vm;
        this.serial = vm.nextSerial();
        this.savedAt = this.serial;
        vm.budget.allocate(Budget.TABLE_WORDS);
    }

    /** Reads a key, whatever the metatable says. */
    public Object get(Object key) {
        int index = find(normalise(key));
        return (index >= 0) ? this.values[index] : Lua.NIL;
    }

    /** Writes a key, whatever the metatable says. */
    public LuaTable set(Object key, Object value) {
        if (key == Lua.NIL) {
            throw new LuaError("a table's key is nil").caughtAs("invalid index in table: nil");
        }
        write(normalise(key), value, value != Lua.NIL);
        return this;
    }

    public void setMetatable(@Nullable LuaTable metatable) {
        saveWhole();
        this.metatable = metatable;
    }

    /** Like {@link #set}, but even nil counts towards {@link #slots()}, as in Luerl's library functions. */
    void setSlot(Object key, Object value) {
        write(normalise(key), value, true);
    }

    /** Adds a constructor's field. Luerl skips a nil value, and accepts a nil key. */
    void initialise(Object key, Object value) {
        if (value != Lua.NIL) {
            write(normalise(key), value, true);
        }
    }

    LuaTable initialiseFrom(long start, Object[] items) {
        for (int i = 0; i < items.length; i++) {
            initialise(start + i, items[i]);
        }
        return this;
    }

    int size() {
        return this.size;
    }

    long slots() {
        return this.slots;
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
    long length() {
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
        // Luerl counts the items each time.
        this.vm.budget.spend((long) Budget.ITEM * low);
        return (long) low + skipped;
    }

    /** The entry after a key, which need not be in the table any more, or the first after nil. */
    Object[] next(Object key) {
        int found = (key != Lua.NIL) ? find(normalise(key)) : -1;
        int index = (found >= 0) ? found + 1 : -found - 1;
        if (key == Lua.NIL || isIndex(key)) {
            // Luerl visits every slot in between, so a large index makes pairs slow.
            long reached = (index < this.size && isIndex(this.keys[index])) ? (Long) this.keys[index] : this.slots;
            this.vm.budget.spend(Budget.ITEM
                    * Math.min(Integer.MAX_VALUE, Math.max(0, reached - ((key instanceof Long from) ? from : 0))));
        }
        return (index < this.size) ? new Object[] {this.keys[index], this.values[index]} : new Object[] {Lua.NIL};
    }

    private static boolean isIndex(Object key) {
        return key instanceof Long index && index > 0;
    }

    private void write(Object key, Object value, boolean usesSlot) {
        // A long loop would fill the undo log, so a copy takes over once it is the smaller.
        if (this.vm.predatesCall(this.savedAt) && ++this.savedWrites > this.size + 16) {
            saveWhole();
        }
        long slotsBefore = this.slots;
        int sizeBefore = this.size;
        Object old = put(key, value);
        if (usesSlot && (key instanceof Long || key instanceof BigInteger)) {
            this.slots = Math.max(this.slots, (long) ((Number) key).doubleValue());
        }
        if (this.vm.predatesCall(this.savedAt)) {
            this.vm.onUndo(() -> {
                put(key, old);
                this.slots = slotsBefore;
            });
        }
        if (this.size != sizeBefore) {
            this.vm.budget.allocate(
                    (long) (this.size - sizeBefore) * (isIndex(key) ? Budget.ITEM_WORDS : Budget.FIELD_WORDS));
        }
    }

    private void saveWhole() {
        if (!this.vm.predatesCall(this.savedAt)) {
            return;
        }
        Object[] oldKeys = Arrays.copyOf(this.keys, this.size);
        Object[] oldValues = Arrays.copyOf(this.values, this.size);
        long oldSlots = this.slots;
        LuaTable oldMetatable = this.metatable;
        this.vm.onUndo(() -> {
            this.keys = oldKeys;
            this.values = oldValues;
            this.size = oldKeys.length;
            this.slots = oldSlots;
            this.metatable = oldMetatable;
        });
        this.savedAt = this.vm.nextSerial();
        this.savedWrites = 0;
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
        return (key instanceof Double number && number >= 1 && number == Math.rint(number))
                ? Numbers.truncate(number)
                : key;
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
            return Numbers.compare(left, right);
        }
        if (a instanceof LuaFunction left && b instanceof LuaFunction right) {
            return left.compareTo(right);
        }
        return (a instanceof LuaTable left && b instanceof LuaTable right)
                ? Long.compare(left.serial, right.serial)
                : LuaError.show(a).compareTo(LuaError.show(b));
    }

    /** The indexes come first, and then the other keys in Erlang's order of terms. */
    private static int rank(Object key) {
        if (key instanceof Number) {
            return isIndex(key) ? 0 : 1;
        }
        if (key instanceof String) {
            return 5;
        }
        return (key instanceof LuaTable) ? 3 : (key instanceof LuaFunction) ? 4 : 2;
    }
}
