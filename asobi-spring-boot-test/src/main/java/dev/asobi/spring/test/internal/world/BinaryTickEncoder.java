package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Writes one zone's frames in binary, and keeps the slots that stand for its entities' ids. */
final class BinaryTickEncoder {

    private static final int MAX_NAMES = 32;

    private static final int SLOTS = 65_536;

    private final Map<String, Slot> slots = new HashMap<>();

    private final Set<Integer> taken = new HashSet<>();

    private long cursor;

    /** Gives a slot to each id that has none. Slots are assigned round-robin, and each wrap-around starts a generation. */
    void bind(Collection<String> ids) {
        for (String id : ids) {
            while (!this.slots.containsKey(id)) {
                Slot slot = new Slot((int) (this.cursor % SLOTS), (int) (this.cursor / SLOTS % 256));
                this.cursor++;
                if (this.taken.add(slot.number())) {
                    this.slots.put(id, slot);
                }
            }
        }
    }

    void releaseRemoved(List<EntityUpdate> updates) {
        for (EntityUpdate update : updates) {
            Slot slot = (update.op() == EntityUpdate.Op.REMOVE) ? this.slots.remove(update.id()) : null;
            if (slot != null) {
                this.taken.remove(slot.number());
            }
        }
    }

    /** Returns {@code null} for a frame that the format cannot hold. */
    @Nullable
    Frame encode(ZoneFrame.Header header, List<EntityUpdate> updates) {
        List<String> names = updates.stream()
                .flatMap(update -> sortedNames(update).stream())
                .distinct()
                .toList();
        boolean flat = updates.stream()
                .flatMap(update -> update.fields().valueStream())
                .noneMatch(JsonNode::isContainer);
        if (!flat || names.size() > MAX_NAMES || names.stream().anyMatch(name -> Json.utf8Length(name) > 255)) {
            return null;
        }
        ByteBuf out = Unpooled.buffer();
        out.writeByte(header.leaving() ? 2 : 1)
                .writeIntLE(header.zone().x())
                .writeIntLE(header.zone().y());
        out.writeLongLE(header.seq()).writeBoolean(header.keyframe()).writeLongLE(header.tick());
        out.writeByte(names.size());
        names.forEach(name -> writeShortText(out, name));
        out.writeShortLE(updates.size());
        updates.forEach(update -> writeRecord(out, update, names));
        return Frame.binary(ByteBufUtil.getBytes(out));
    }

    private void writeRecord(ByteBuf out, EntityUpdate update, List<String> names) {
        Slot slot = Objects.requireNonNull(this.slots.get(update.id()));
        out.writeByte(update.op().code).writeShortLE(slot.number()).writeByte(slot.generation());
        if (update.op() == EntityUpdate.Op.ADD) {
            writeShortText(out, update.id());
        }
        out.writeByte(update.fields().size());
        sortedNames(update)
                .forEach(name ->
                        writeField(out, names.indexOf(name), update.fields().path(name)));
    }

    private static void writeField(ByteBuf out, int name, JsonNode value) {
        if (value.isIntegralNumber()) {
            out.writeByte(1 << 5 | name).writeIntLE(value.numberValue().intValue());
        } else if (value.isNumber()) {
            out.writeByte(name).writeFloatLE(value.numberValue().floatValue());
        } else if (value.isBoolean()) {
            out.writeByte((value.booleanValue() ? 2 : 3) << 5 | name);
        } else if (value.isString()) {
            byte[] text = value.stringValue().getBytes(StandardCharsets.UTF_8);
            out.writeByte(4 << 5 | name).writeShortLE(text.length).writeBytes(text);
        } else {
            out.writeByte(5 << 5 | name);
        }
    }

    private static void writeShortText(ByteBuf out, String value) {
        byte[] text = value.getBytes(StandardCharsets.UTF_8);
        out.writeByte(text.length).writeBytes(text);
    }

    private static Set<String> sortedNames(EntityUpdate update) {
        return new TreeSet<>(update.fields().propertyNames());
    }

    private record Slot(int number, int generation) {}
}
