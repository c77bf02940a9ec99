package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a binary {@code world.tick}, which is little-endian: kind, zone, sequence, keyframe flag, tick, a table of
 * field names, and the updates. Only an add carries an id; other updates name an entity by its slot and generation.
 * Each length is checked against the bytes that remain before anything is allocated for it.
 */
final class BinaryTickReader {

    private static final int SEQUENCED = 1;

    private static final int ZONE_EXIT = 2;

    private static final int MIN_RECORD_BYTES = 5;

    private static final WorldTick.Op[] OPS = {WorldTick.Op.ADD, WorldTick.Op.UPDATE, WorldTick.Op.REMOVE};

    private final ByteBuffer in;

    private @Nullable Zone zone;

    private BinaryTickReader(byte[] bytes) {
        this.in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    static ZoneFrame read(byte[] bytes) {
        BinaryTickReader reader = new BinaryTickReader(bytes);
        try {
            return reader.frame();
        } catch (BufferUnderflowException ex) {
            throw reader.malformed("is cut short");
        }
    }

    private ZoneFrame frame() {
        int kind = u8();
        expect(kind == SEQUENCED || kind == ZONE_EXIT, "is of an unknown kind");
        this.zone = new Zone(this.in.getInt(), this.in.getInt());
        long frameSeq = this.in.getLong();
        boolean keyframe = u8() != 0;
        long tick = this.in.getLong();
        expect(frameSeq >= 0 && tick >= 0, "has a sequence or tick out of range");
        String[] names = new String[u8()];
        for (int index = 0; index < names.length; index++) {
            names[index] = text(u8());
        }
        int count = u16();
        expect(count * MIN_RECORD_BYTES <= this.in.remaining(), "holds fewer records than it says");
        WorldTick.Update[] updates = new WorldTick.Update[count];
        int[] slots = new int[count];
        FieldMap.Builder fields = new FieldMap.Builder();
        for (int index = 0; index < count; index++) {
            int op = u8();
            expect(op < OPS.length, "has an unknown op");
            slots[index] = u16() << Byte.SIZE | u8();
            String id = (OPS[op] == WorldTick.Op.ADD) ? text(u8()) : "";
            for (int remaining = u8(); remaining > 0; remaining--) {
                int header = u8();
                expect((header & 0x1F) < names.length, "uses a name that it does not list");
                fields.put(names[header & 0x1F], value(header >> 5));
            }
            updates[index] = new WorldTick.Update(OPS[op], id, fields.build());
        }
        expect(!this.in.hasRemaining(), "has bytes left over");
        return new ZoneFrame(
                new WorldTick(this.zone, (kind == ZONE_EXIT) ? null : frameSeq, keyframe, tick, List.of(updates)),
                slots,
                this.in.limit());
    }

    private @Nullable Object value(int type) {
        return switch (type) {
            case 0 -> Double.valueOf(this.in.getFloat());
            case 1 -> Long.valueOf(this.in.getInt());
            case 2 -> Boolean.TRUE;
            case 3 -> Boolean.FALSE;
            case 4 -> text(u16());
            case 5 -> null;
            default -> throw malformed("has a field of an unknown type");
        };
    }

    private String text(int length) {
        expect(length <= this.in.remaining(), "is cut short");
        String text = new String(this.in.array(), this.in.position(), length, StandardCharsets.UTF_8);
        this.in.position(this.in.position() + length);
        return text;
    }

    private int u8() {
        return Byte.toUnsignedInt(this.in.get());
    }

    private int u16() {
        return Short.toUnsignedInt(this.in.getShort());
    }

    private void expect(boolean holds, String problem) {
        if (!holds) {
            throw malformed(problem);
        }
    }

    private MalformedFrameException malformed(String problem) {
        return new MalformedFrameException("a binary frame " + problem, this.zone);
    }
}
