package dev.asobi.spring.recorder.internal;

import dev.asobi.spring.world.internal.Keyframes;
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

    static String frame(String type, Object payload) {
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
