package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.json.JsonMapper;

/** A stretch of one client's traffic. Its JSON Lines are a stored format, which docs/inspector.md describes. */
public record Tape(String client, Checkpoint start, List<RecordedFrame> frames, Instant end) {

    private static final int VERSION = 1;

    public byte[] toJsonLines() {
        Instant origin = this.frames.isEmpty() ? this.end : this.frames.get(0).time();
        int firstSocket = this.frames.isEmpty() ? 0 : this.frames.get(0).socket();
        StringBuilder lines = new StringBuilder("{\"asobi_tape\":" + VERSION + ",\"client\":" + quoted(this.client)
                + ",\"started\":\"" + origin + "\"}\n");
        for (String frame : restoringFrames()) {
            lines.append("{\"ms\":0,\"conn\":\"1\",\"restored\":true,\"recv\":" + frame + "}\n");
        }
        long millis = 0;
        for (RecordedFrame frame : this.frames) {
            // The time of day can be set back.
            millis = Math.max(millis, Duration.between(origin, frame.time()).toMillis());
            lines.append("{\"ms\":" + millis + ",\"conn\":\"" + (frame.socket() - firstSocket + 1) + "\","
                    + content(frame) + "}\n");
        }
        millis = Math.max(millis, Duration.between(origin, this.end).toMillis());
        lines.append("{\"ms\":" + millis + ",\"note\":\"end of tape\"}\n");
        return lines.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** Returns the frames that bring a new client to the point at which the tape starts. */
    private List<String> restoringFrames() {
        List<String> frames = new ArrayList<>();
        if (this.start.playerId() != null) {
            frames.add(Checkpoint.frame("session.connected", Map.of("player_id", this.start.playerId())));
            if (this.start.joinReply() != null) {
                frames.add(this.start.joinReply());
            }
            this.start.zones().ticks().forEach((tick) -> frames.add(textOf(tick)));
        }
        return frames;
    }

    /** Returns what a frame's line says besides its time and socket. */
    static String content(RecordedFrame frame) {
        return switch (frame.kind()) {
            case SENT -> "\"send\":" + onOneLine(frame.text());
            case RECEIVED -> "\"recv\":" + onOneLine(frame.text());
            case UNREADABLE_TEXT -> "\"text\":" + quoted(frame.text());
            case UNREADABLE_BINARY -> "\"binary\":" + quoted(frame.text());
            case CLOSED -> "\"cut\":true,\"reason\":" + quoted(frame.text());
        };
    }

    /** JSON can have a line break only where any white space would do. */
    private static String onOneLine(String json) {
        return json.replace('\n', ' ').replace('\r', ' ');
    }

    private static String quoted(String text) {
        return JsonMapper.shared().writeValueAsString(text);
    }

    /** Writes a tick as the server's text wire has it, where a game's own {@code id} or {@code op} is a duplicate key. */
    static String textOf(WorldTick tick) {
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
