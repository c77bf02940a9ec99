package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import java.io.StringWriter;
import java.util.List;
import java.util.Locale;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/** Writes a tick as the server's text wire has it, where a game's own {@code id} or {@code op} is a duplicate key. */
final class TickText {

    private TickText() {}

    static String of(WorldTick tick) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JsonMapper.shared().createGenerator(text)) {
            json.writeStartObject().writeObjectPropertyStart("payload");
            Zone zone = tick.zone();
            if (zone != null) {
                json.writePOJOProperty("zone", List.of(zone.x(), zone.y()));
            }
            if (tick.frameSeq() != null) {
                json.writeNumberProperty("frame_seq", tick.frameSeq()).writeBooleanProperty("kf", tick.keyframe());
            }
            json.writeNumberProperty("tick", tick.tick()).writeArrayPropertyStart("updates");
            for (WorldTick.Update update : tick.updates()) {
                json.writeStartObject();
                update.fields().forEach(json::writePOJOProperty);
                json.writeStringProperty("id", update.id())
                        .writeStringProperty(
                                "op", update.op().name().substring(0, 1).toLowerCase(Locale.ROOT))
                        .writeEndObject();
            }
            json.writeEndArray().writeEndObject();
            json.writeStringProperty("type", Frame.WORLD_TICK).writeEndObject();
        }
        return text.toString();
    }
}
