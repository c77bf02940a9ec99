package dev.asobi.spring.test;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Serves an extension's ops action. It may block. */
@FunctionalInterface
public interface OpsHandler {

    /**
     * Returns the response body, which Jackson writes with snake_case property names; {@code null} gives an empty object.
     *
     * @param params the request's JSON body, or its query if it has no body
     * @throws ExtensionRefusal to answer with the extension's own error
     * @throws Exception of any other kind, to answer {@code internal}
     */
    @Nullable
    Object handle(JsonNode params) throws Exception;
}
