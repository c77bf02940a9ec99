package dev.asobi.spring.world.internal;

import java.util.Arrays;

/**
 * Where each id and binary slot is in a zone's table. Immutable, and shared by a table's versions until an entity comes
 * or goes. The indexes are open-addressed arrays of position + 1, so building one allocates nothing for each entity.
 */
final class EntityIndex {

    static final int NO_SLOT = -1;

    static final int ABSENT = -1;

    /** What each entity adds to the arrays and indexes. */
    static final int BYTES_PER_POSITION = 32;

    private static final int[] NO_INDEX = {0, 0};

    private final String[] ids;

    private final int[] slots;

    private final int[] byId;

    private final int[] bySlot;

    /** Takes ownership of the arrays. A slot includes its generation. */
    EntityIndex(String[] ids, int[] slots) {
        this.ids = ids;
        this.slots = slots;
        int capacity = Integer.highestOneBit(Math.max(1, ids.length)) * 4;
        this.byId = new int[capacity];
        int[] bySlot = NO_INDEX;
        for (int position = 0; position < ids.length; position++) {
            insert(this.byId, ids[position].hashCode(), position);
            if (slots[position] != NO_SLOT) {
                if (bySlot == NO_INDEX) {
                    bySlot = new int[capacity];
                }
                insert(bySlot, slots[position], position);
            }
        }
        this.bySlot = bySlot;
    }

    private static void insert(int[] index, int hash, int position) {
        int cell = firstCell(index, hash);
        while (index[cell] != 0) {
            cell = nextCell(index, cell);
        }
        index[cell] = position + 1;
    }

    private static int firstCell(int[] index, int hash) {
        return (hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(index.length - 1);
    }

    private static int nextCell(int[] index, int cell) {
        return (cell + 1) & (index.length - 1);
    }

    int positionOf(String id) {
        for (int cell = firstCell(this.byId, id.hashCode()); this.byId[cell] != 0; cell = nextCell(this.byId, cell)) {
            if (this.ids[this.byId[cell] - 1].equals(id)) {
                return this.byId[cell] - 1;
            }
        }
        return ABSENT;
    }

    int positionOfSlot(int slot) {
        for (int cell = firstCell(this.bySlot, slot); this.bySlot[cell] != 0; cell = nextCell(this.bySlot, cell)) {
            if (this.slots[this.bySlot[cell] - 1] == slot) {
                return this.bySlot[cell] - 1;
            }
        }
        return ABSENT;
    }

    int slotAt(int position) {
        return this.slots[position];
    }

    int[] copySlots(int length) {
        return Arrays.copyOf(this.slots, length);
    }
}
