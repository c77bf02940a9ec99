package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.WorldTick;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A decoded {@code world.tick} from either wire, shared by every client that received the same bytes. */
public final class ZoneFrame {

    private final WorldTick tick;

    private final int @Nullable [] slots;

    private final int size;

    private final long heapSize;

    private volatile @Nullable Object transitions;

    ZoneFrame(WorldTick tick, int @Nullable [] slots, int size) {
        this.tick = tick;
        this.slots = slots;
        this.size = size;
        long heapSize = HeapSizes.OBJECT;
        for (WorldTick.Update update : tick.updates()) {
            heapSize += HeapSizes.ofEntity(update.id(), (FieldMap) update.fields());
        }
        this.heapSize = heapSize;
    }

    int size() {
        return this.size;
    }

    long heapSize() {
        return this.heapSize;
    }

    /** Returns the tick. In a binary frame only the adds have ids: the rest name a {@link #slot}. */
    public WorldTick tick() {
        return this.tick;
    }

    public boolean isBinary() {
        return this.slots != null;
    }

    /** Returns an update's slot in a binary frame, shifted above its generation byte. */
    public int slot(int update) {
        return Objects.requireNonNull(this.slots)[update];
    }

    /** Returns the world layer's cached results of applying this frame. They are kept here to share its lifetime. */
    public @Nullable Object transitions() {
        return this.transitions;
    }

    public void transitions(Object transitions) {
        this.transitions = transitions;
    }
}
