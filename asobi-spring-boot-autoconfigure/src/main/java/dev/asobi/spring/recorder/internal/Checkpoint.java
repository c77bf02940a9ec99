package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.world.internal.Keyframes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * What a client had been told before some frame, so that a tape can begin there.
 *
 * @param playerId {@code null} while it has no authenticated socket
 * @param joinReply the frame that let it into its place, if it is in one
 */
public record Checkpoint(
        @Nullable String playerId, @Nullable String joinReply, Keyframes zones) {

    /** Returns the frames that bring a new client to the same point. */
    List<String> frames() {
        List<String> frames = new ArrayList<>();
        if (this.playerId != null) {
            frames.add(frame("session.connected", Map.of("player_id", this.playerId)));
            if (this.joinReply != null) {
                frames.add(this.joinReply);
            }
            this.zones.ticks().forEach((tick) -> frames.add(TickText.of(tick)));
        }
        return frames;
    }

    private static String frame(String type, Object payload) {
        return JsonMapper.shared()
                .createObjectNode()
                .putPOJO("payload", payload)
                .put("type", type)
                .toString();
    }

    /** Returns the reply to a join, whose payload has the place's id in {@code idField}. */
    public static String joinReply(String type, String idField, String id, @Nullable String mode) {
        return frame(
                type, JsonMapper.shared().createObjectNode().put(idField, id).put("mode", mode));
    }
}
