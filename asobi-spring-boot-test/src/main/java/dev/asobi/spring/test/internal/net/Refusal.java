package dev.asobi.spring.test.internal.net;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Thrown to answer a frame or a request with an error. */
@SuppressWarnings("serial")
public final class Refusal extends RuntimeException {

    private final int status;

    private final String reason;

    private final transient ObjectNode body = Json.object();

    public Refusal(int status, String code, String reason, String message, JsonNode details) {
        super(code, null, false, false);
        this.status = status;
        this.reason = reason;
        this.body.putObject("error").put("code", code).put("message", message).set("details", details);
    }

    /** Adds a field beside {@code error}. */
    public Refusal with(String field, Object value) {
        this.body.set(field, Json.tree(value));
        return this;
    }

    public int status() {
        return this.status;
    }

    public String code() {
        return this.body.path("error").path("code").asString();
    }

    public String reason() {
        return this.reason;
    }

    /** Returns the refusal as an {@code error} frame. */
    public ObjectNode envelope() {
        return Frame.envelope("error", this.body.put("reason", this.reason));
    }

    public ObjectNode body() {
        return this.body;
    }
}
