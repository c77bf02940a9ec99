package dev.asobi.spring.test.internal.net;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A frame from an authenticated socket. */
public record Command(Session session, JsonNode frame) {

    public String playerId() {
        return this.session.playerId;
    }

    public JsonNode payload() {
        return field(this.frame, "payload");
    }

    public ObjectNode object() {
        if (payload() instanceof ObjectNode object) {
            return object;
        }
        throw ErrorCode.INVALID_PAYLOAD.refusal();
    }

    /** A field that selects the handler on the real server, where leaving it out answers {@code unknown_type}. */
    public String selector(String name) {
        return field(payload(), name).stringValue("");
    }

    JsonNode required(String name) {
        return ErrorCode.INVALID_PAYLOAD.throwIfNull(payload().get(name));
    }

    /** The payload as a game's input: one whose only key is {@code data} is unwrapped. */
    public JsonNode input() {
        ObjectNode input = object();
        return (input.size() == 1 && input.path("data").isObject()) ? input.path("data") : input;
    }

    /** A match's input can also have its {@code data} as a string of JSON. */
    public JsonNode matchInput() {
        ObjectNode input = object();
        if (input.size() != 1 || !input.path("data").isString()) {
            return input();
        }
        if (Json.parse(input.path("data").stringValue()) instanceof ObjectNode inner) {
            return inner;
        }
        throw ErrorCode.INVALID_PAYLOAD.refusal();
    }

    public void reply(String type, JsonNode payload) {
        this.session.link.reply(answer(this.frame, Frame.envelope(type, payload)));
    }

    /** Encodes an envelope with the cid of the frame that it answers. */
    public static Frame answer(JsonNode request, ObjectNode envelope) {
        ObjectNode reply = request.has("cid") ? Json.object().set("cid", request.path("cid")) : Json.object();
        return Frame.text(Json.bytes(reply.setAll(envelope)));
    }

    /** Says whether a client asks if its new socket was resumed, which it does before its first join of a world. */
    public static boolean isResumeProbe(JsonNode request) {
        return vetoes(request, "resumed");
    }

    /** Says whether a client tells its player's other processes something, which it does at start-up. */
    public static boolean isOwnerSignal(JsonNode request) {
        JsonNode content = request.at("/payload/content");
        return request.path("type").asString("").equals("dm.send")
                && content.isString()
                && content.stringValue().startsWith("asobi-owner/");
    }

    public static boolean vetoes(JsonNode request, String voteId) {
        return request.path("type").asString("").equals("vote.veto")
                && request.at("/payload/vote_id").asString("").equals(voteId);
    }

    private static JsonNode field(JsonNode object, String name) {
        return ErrorCode.UNKNOWN_TYPE.throwIfNull(object.get(name));
    }
}
