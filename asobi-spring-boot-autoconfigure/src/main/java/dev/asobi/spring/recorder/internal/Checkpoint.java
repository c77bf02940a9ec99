package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.world.internal.Keyframes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a client had been told before some frame, so that a tape can begin there.
 *
 * @param playerId {@code null} while it has no authenticated socket
 * @param entry the frame that let it into its place, if it is in one
 */
public record Checkpoint(
        @Nullable String playerId, @Nullable Entry entry, Keyframes zones) {

    /** Returns the frames that bring a new client to the same point. */
    List<String> frames() {
        List<String> frames = new ArrayList<>();
        if (this.playerId != null) {
            frames.add(frame("session.connected", Map.of("player_id", this.playerId)));
            if (this.entry != null) {
                frames.add(this.entry.text());
            }
            this.zones.ticks().forEach((tick) -> frames.add(TickText.of(tick)));
        }
        return frames;
    }

    private static String frame(String type, Map<String, ?> payload) {
        JsonMapper json = JsonMapper.shared();
        return json.createObjectNode()
                .putPOJO("payload", payload)
                .put("type", type)
                .toString();
    }

    /**
     * The reply to a join.
     *
     * @param idField where its payload has the place's id
     */
    public record Entry(
            String type,
            String idField,
            String id,
            @Nullable String mode) {

        String text() {
            Map<String, @Nullable String> payload = new LinkedHashMap<>();
            payload.put(this.idField, this.id);
            payload.put("mode", this.mode);
            return frame(this.type, payload);
        }
    }
}
