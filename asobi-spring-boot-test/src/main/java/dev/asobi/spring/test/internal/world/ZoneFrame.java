package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One {@code world.tick}, encoded once for each wire however many hear it. */
final class ZoneFrame {

    private final Header header;

    private final List<EntityUpdate> updates;

    /** Without it, binary clients get the text. */
    private final @Nullable Frame binary;

    private @Nullable Frame text;

    ZoneFrame(Header header, List<EntityUpdate> updates, @Nullable Frame binary) {
        this.binary = binary;
        this.header = header;
        this.updates = updates;
    }

    Frame encoded(boolean binaryWire) {
        if (binaryWire && this.binary != null) {
            return this.binary;
        }
        if (this.text == null) {
            this.text = Frame.of("world.tick", payload());
        }
        return this.text;
    }

    private ObjectNode payload() {
        ObjectNode payload = Json.object();
        if (!this.header.leaving()) {
            payload.put("frame_seq", this.header.seq()).put("kf", this.header.keyframe());
        }
        ArrayNode list = payload.put("tick", this.header.tick()).putArray("updates");
        for (EntityUpdate update : this.updates) {
            list.addObject().setAll(update.fields()).put("id", update.id()).put("op", update.op().letter);
        }
        payload.putArray("zone")
                .add(this.header.zone().x())
                .add(this.header.zone().y());
        return payload;
    }

    record Header(Coords zone, boolean leaving, long seq, boolean keyframe, long tick) {}
}
