package dev.asobi.spring.protocol.internal;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.deser.DeserializationProblemHandler;

/** Lua has one table type, so an empty map can arrive as {@code []} and an empty list as <code>{}</code>. */
final class EmptyTableHandler extends DeserializationProblemHandler {

    @Override
    public Object handleUnexpectedToken(
            DeserializationContext context,
            JavaType type,
            JsonToken token,
            JsonParser parser,
            @Nullable String message) {
        boolean wantsList = type.isCollectionLikeType() || type.isArrayType();
        if (wantsList && token == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.END_OBJECT) {
            return context.readTreeAsValue(context.getNodeFactory().arrayNode(), type);
        }
        if (!wantsList && token == JsonToken.START_ARRAY && parser.nextToken() == JsonToken.END_ARRAY) {
            return context.readTreeAsValue(context.getNodeFactory().objectNode(), type);
        }
        return NOT_HANDLED;
    }
}
