package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import tools.jackson.databind.node.ObjectNode;

/** Collects what is wrong with the fields of a request. */
final class Violations {

    private final ObjectNode fields = Json.object();

    void check(String field, boolean valid, String message) {
        if (!valid) {
            this.fields.withArrayProperty(field).add(message);
        }
    }

    void length(String field, String value, int min, int max) {
        int bytes = Json.utf8Length(value);
        check(field, min == 0 || bytes > 0, "is empty");
        check(field, bytes >= min, "is under " + min + " bytes");
        check(field, bytes <= max, "is over " + max + " bytes");
    }

    /** Throws if anything was wrong. Routes differ in the key that they list the fields under. */
    void refuseAs(String key) {
        if (!this.fields.isEmpty()) {
            throw ErrorCode.VALIDATION_FAILED
                    .refusal(Json.object(key, this.fields))
                    .with(key, this.fields);
        }
    }
}
