package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link AsobiFrame}.
 *
 * @param zoneFrame the decoded form of a {@code world.tick}
 * @param size its bytes on the wire, or 0 if the client made it up
 */
public record Frame(
        String type,
        @Nullable String cid,
        Payload payload,
        @Nullable ZoneFrame zoneFrame,
        int size,
        boolean redelivered)
        implements AsobiFrame {

    public static final String WORLD_TICK = "world.tick";

    public Frame(String type, @Nullable String cid, Payload payload, @Nullable ZoneFrame zoneFrame, int size) {
        this(type, cid, payload, zoneFrame, size, false);
    }

    /** Creates a frame that did not come over the wire. */
    public Frame(String type, @Nullable String cid, Payload payload, @Nullable ZoneFrame zoneFrame) {
        this(type, cid, payload, zoneFrame, 0);
    }

    /** Creates the frame that listeners hear for a tick, whichever wire brought it. */
    public static Frame of(WorldTick tick, ZoneFrame source, AsobiJson json) {
        return new Frame(WORLD_TICK, null, Payload.of(json, () -> asText(tick), tick), source, source.size());
    }

    public Frame asRedelivered() {
        return new Frame(this.type, this.cid, this.payload, this.zoneFrame, this.size, true);
    }

    /** Returns about how much heap it takes. A tick is held decoded, and any other frame as it came. */
    public long heapSize() {
        return (this.zoneFrame != null) ? this.zoneFrame.heapSize() : this.size;
    }

    private static Map<String, Object> asText(WorldTick tick) {
        Map<String, Object> payload = new LinkedHashMap<>();
        Zone zone = tick.zone();
        if (zone != null) {
            payload.put("zone", List.of(zone.x(), zone.y()));
        }
        if (tick.frameSeq() != null) {
            payload.put("frame_seq", tick.frameSeq());
            payload.put("kf", tick.keyframe());
        }
        payload.put("tick", tick.tick());
        payload.put("updates", tick.updates().stream().map(Frame::asText).toList());
        return payload;
    }

    private static Map<String, @Nullable Object> asText(WorldTick.Update update) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>(update.fields());
        fields.put("id", update.id());
        fields.put("op", TickReader.letter(update.op()));
        return fields;
    }

    @Override
    public String toString() {
        return this.type + " " + this.payload;
    }
}
