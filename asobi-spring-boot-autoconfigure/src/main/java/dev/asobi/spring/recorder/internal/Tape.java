package dev.asobi.spring.recorder.internal;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/** A stretch of one client's traffic. Its JSON Lines are a stored format, which docs/inspector.md describes. */
public record Tape(String client, Checkpoint start, List<RecordedFrame> frames, Instant end) {

    private static final int VERSION = 1;

    public byte[] toJsonLines() {
        Instant origin = this.frames.isEmpty() ? this.end : this.frames.get(0).time();
        int firstSocket = this.frames.isEmpty() ? 0 : this.frames.get(0).socket();
        StringBuilder lines = new StringBuilder("{\"asobi_tape\":" + VERSION + ",\"client\":" + quoted(this.client)
                + ",\"started\":\"" + origin + "\"}\n");
        for (String frame : this.start.frames()) {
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
}
