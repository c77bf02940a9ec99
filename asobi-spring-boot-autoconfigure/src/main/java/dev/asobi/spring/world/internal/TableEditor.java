package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.ZoneFrame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out, once, what one frame makes of one table. */
final class TableEditor {

    private static final int BYTES_PER_POSITION = ZoneTable.BYTES_PER_POSITION + EntityIndex.BYTES_PER_POSITION;

    private final ZoneTable before;

    private final ZoneFrame frame;

    private final AsobiJson json;

    /** A removed entity leaves a null, so that positions hold until the end. */
    private final @Nullable Entity[] entities;

    private final int[] slots;

    private final Map<String, Integer> addedById = new HashMap<>();

    private final Map<Integer, Integer> addedBySlot = new HashMap<>();

    private final List<String> added = new ArrayList<>();

    private int used;

    private int live;

    /** The bytes of the entities that the frame made, and of those that it replaced or removed. */
    private long made;

    private long discarded;

    private boolean indexChanged;

    private boolean complete = true;

    private TableEditor(ZoneTable before, ZoneFrame frame, AsobiJson json) {
        this.before = before;
        this.frame = frame;
        this.json = json;
        int capacity = before.size();
        for (WorldTick.Update update : frame.tick().updates()) {
            capacity += (update.op() == WorldTick.Op.ADD) ? 1 : 0;
        }
        this.entities = before.copyEntities(capacity);
        this.slots = before.index().copySlots(capacity);
        this.used = before.size();
        this.live = before.size();
    }

    static Transition apply(ZoneTable before, ZoneFrame frame, AsobiJson json) {
        return new TableEditor(before, frame, json).apply();
    }

    private Transition apply() {
        WorldTick tick = this.frame.tick();
        List<WorldTick.Update> updates = tick.updates();
        List<WorldTick.Update> named = this.frame.isBinary() ? new ArrayList<>(updates.size()) : null;
        for (int index = 0; index < updates.size(); index++) {
            WorldTick.Update update = updates.get(index);
            int slot = (named != null) ? this.frame.slot(index) : EntityIndex.NO_SLOT;
            String id = (update.op() == WorldTick.Op.ADD) ? add(update, slot) : change(update, slot);
            if (named != null && id != null) {
                named.add(new WorldTick.Update(update.op(), id, update.fields()));
            }
        }
        Frame resolved = (named == null)
                ? null
                : Frame.of(
                        new WorldTick(
                                tick.zone(),
                                tick.frameSeq(),
                                tick.keyframe(),
                                tick.tick(),
                                Collections.unmodifiableList(named)),
                        this.frame,
                        this.json);
        long arrays =
                (long) this.before.size() * (this.indexChanged ? BYTES_PER_POSITION : ZoneTable.BYTES_PER_POSITION);
        return new Transition(
                this.before,
                table(),
                List.copyOf(this.added),
                new TickResult(this.complete ? TickResult.Outcome.APPLIED : TickResult.Outcome.GAP, resolved, 0),
                this.discarded + arrays);
    }

    private String add(WorldTick.Update update, int slot) {
        String id = update.id();
        int position = positionOf(id);
        if (position == EntityIndex.ABSENT || this.entities[position] == null) {

            this.live++;
        }
        if (position == EntityIndex.ABSENT) {
            position = this.used++;
            this.slots[position] = EntityIndex.NO_SLOT;
            this.addedById.put(id, position);
        }
        if (slot != EntityIndex.NO_SLOT) {
            int holder = positionOfSlot(slot);
            if (holder != EntityIndex.ABSENT) {
                this.slots[holder] = EntityIndex.NO_SLOT;
            }
            this.slots[position] = slot;
            this.addedBySlot.put(slot, position);
        }
        set(position, Entity.of(update, this.json));
        this.added.add(id);
        this.indexChanged = true;
        return id;
    }

    /** Updates or removes an entity, and returns its id, or {@code null} if the table does not hold it. */
    private @Nullable String change(WorldTick.Update update, int slot) {
        int position = (slot == EntityIndex.NO_SLOT) ? positionOf(update.id()) : positionOfSlot(slot);
        Entity entity = (position == EntityIndex.ABSENT) ? null : this.entities[position];
        boolean removal = update.op() == WorldTick.Op.REMOVE;
        if (entity == null) {
            // Removing an unknown id leaves the table right. An unknown slot may stand for an entity that it holds.
            this.complete &= removal && slot == EntityIndex.NO_SLOT;
            return null;
        }
        if (removal) {
            set(position, null);
            this.slots[position] = EntityIndex.NO_SLOT;
            this.live--;
            this.indexChanged = true;
        } else {
            set(position, entity.after(update));
        }
        return entity.id();
    }

    private void set(int position, @Nullable Entity entity) {
        Entity previous = this.entities[position];
        this.discarded += (previous != null) ? previous.heapSize() : 0;
        this.made += (entity != null) ? entity.heapSize() : 0;
        this.entities[position] = entity;
    }

    private int positionOf(String id) {
        int position = this.before.index().positionOf(id);
        return (position != EntityIndex.ABSENT) ? position : this.addedById.getOrDefault(id, EntityIndex.ABSENT);
    }

    private int positionOfSlot(int slot) {
        Integer rebound = this.addedBySlot.isEmpty() ? null : this.addedBySlot.get(slot);
        int position = (rebound != null) ? rebound : this.before.index().positionOfSlot(slot);
        return (position != EntityIndex.ABSENT && this.slots[position] == slot) ? position : EntityIndex.ABSENT;
    }

    private ZoneTable table() {
        if (this.live == 0) {
            return ZoneTable.EMPTY;
        }
        Entity[] kept = new Entity[this.live];
        int count = 0;
        for (int position = 0; position < this.used; position++) {
            Entity entity = this.entities[position];
            if (entity != null) {
                this.slots[count] = this.slots[position];
                kept[count++] = entity;
            }
        }
        long heapSize = this.before.heapSize()
                + this.made
                - this.discarded
                + (long) (count - this.before.size()) * BYTES_PER_POSITION;
        if (!this.indexChanged) {
            return new ZoneTable(this.before.index(), kept, heapSize);
        }
        String[] ids = new String[count];
        Arrays.setAll(ids, (position) -> kept[position].id());
        return new ZoneTable(new EntityIndex(ids, Arrays.copyOf(this.slots, count)), kept, heapSize);
    }
}
