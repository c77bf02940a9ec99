package dev.asobi.spring.test;

import tools.jackson.databind.JsonNode;

/** A frame that a player sent. */
public final class ReceivedFrame {

    private final JsonNode json;

    ReceivedFrame(JsonNode json) {
        this.json = json;
    }

    /** Returns the type, such as {@code world.input}. */
    public String type() {
        return this.json.path("type").asString();
    }

    /** Returns the payload, or the missing node if there was none. */
    public JsonNode payload() {
        return this.json.path("payload");
    }

    /** Returns the whole frame, with its {@code cid} and {@code seq}. */
    public JsonNode json() {
        return this.json;
    }

    @Override
    public String toString() {
        return type().equals("session.connect") ? "{\"type\":\"session.connect\"}" : this.json.toString();
    }
}
