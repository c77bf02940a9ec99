package dev.asobi.spring.protocol.internal;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.support.internal.logging.LogText;
import java.lang.ref.WeakReference;
import java.lang.reflect.Type;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Game data that is bound only when someone asks, from whichever form it arrived in. */
public abstract class Payload implements GameData {

    final AsobiJson json;

    Payload(AsobiJson json) {
        this.json = json;
    }

    /**
     * Wraps a value that the client already holds.
     *
     * @param plain what to bind from when the type asked for is none of {@code ready}
     * @param ready the objects handed over as they are
     */
    public static Payload of(AsobiJson json, Supplier<? extends @Nullable Object> plain, Object... ready) {
        return new Decoded(plain, ready, json);
    }

    /** Binds to any type. Null, and anything bound to {@code Void}, gives {@code null}. */
    public @Nullable Object bind(Type type) {
        if (type == Void.class || type == void.class) {
            return null;
        }
        if (type == GameData.class) {
            return this;
        }
        try {
            return read(type);
        } catch (JacksonException | MalformedFrameException ex) {
            throw new AsobiException(
                    "payload_mismatch",
                    "Cannot bind to " + type.getTypeName() + ": " + LogText.of(ex.getMessage()),
                    ex);
        }
    }

    @Nullable
    Object read(Type type) {
        JsonMapper mapper = this.json.mapperFor(type);
        return read(mapper, mapper.constructType(type));
    }

    abstract @Nullable Object read(JsonMapper mapper, JavaType type);

    /** Binds to any type, and fails on null. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <T> T require(Type type) {
        Object value = bind(type);
        if (value == null) {
            throw new AsobiException("payload_mismatch", "Cannot bind null to " + type.getTypeName());
        }
        return (T) value;
    }

    @Override
    public <T> T as(Class<T> type) {
        return require(type);
    }

    @Override
    public <T> T as(ParameterizedTypeReference<T> type) {
        return require(type.getType());
    }

    @Override
    public boolean isNull() {
        return json().isNull();
    }

    /** Says whether it is an object whose first key is the given one. */
    public boolean startsWithKey(String key) {
        return json().propertyNames().stream().limit(1).anyMatch(key::equals);
    }

    @Override
    @JsonValue
    public abstract JsonNode json();

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Payload payload && json().equals(payload.json());
    }

    @Override
    public int hashCode() {
        return json().hashCode();
    }

    @Override
    public String toString() {
        return json().toString();
    }

    /** A slice of received JSON text. */
    static final class Text extends Payload {

        private final byte[] bytes;

        private final int offset;

        private final int length;

        /** Shared by the players of a match. Weak, since a lane that holds this frame counts only its text. */
        private volatile @Nullable WeakReference<MatchState> state;

        private final @Nullable Object bound;

        /** Wraps text, with what it has already been bound to, if anything. */
        Text(byte[] bytes, int offset, int length, @Nullable Object bound, AsobiJson json) {
            super(json);
            this.bound = bound;
            this.bytes = bytes;
            this.offset = offset;
            this.length = length;
        }

        @Override
        @Nullable
        Object read(Type type) {
            if (this.bound != null && type == this.bound.getClass()) {
                return this.bound;
            }
            return (type == MatchState.class && !isNull()) ? matchState() : super.read(type);
        }

        private MatchState matchState() {
            WeakReference<MatchState> known = this.state;
            MatchState state = (known != null) ? known.get() : null;
            if (state == null) {
                try (JsonParser parser = this.json.parser(this.bytes, this.offset, this.length)) {
                    parser.nextToken();
                    state = MatchStateReader.read(parser, this, this.json);
                }
                this.state = new WeakReference<>(state);
            }
            return state;
        }

        @Override
        @Nullable
        Object read(JsonMapper mapper, JavaType type) {
            return mapper.readValue(this.bytes, this.offset, this.length, type);
        }

        @Override
        public boolean startsWithKey(String key) {
            try (JsonParser parser = this.json.parser(this.bytes, this.offset, this.length)) {
                return parser.nextToken() == JsonToken.START_OBJECT && key.equals(parser.nextName());
            }
        }

        @Override
        public boolean isNull() {
            boolean container = this.bytes[this.offset] == '{' || this.bytes[this.offset] == '[';
            return !container && super.isNull();
        }

        @Override
        public JsonNode json() {
            return require(JsonNode.class);
        }
    }

    /** A value that is already in memory: plain maps and lists, or a tree. Each reader gets its own copy. */
    private static final class Decoded extends Payload {

        private final Supplier<? extends @Nullable Object> plain;

        private final Object[] ready;

        Decoded(Supplier<? extends @Nullable Object> plain, Object[] ready, AsobiJson json) {
            super(json);
            this.plain = plain;
            this.ready = ready;
        }

        @Override
        public @Nullable Object bind(Type type) {
            if (type instanceof Class<?> raw && raw != Object.class) {
                for (Object candidate : this.ready) {
                    if (raw.isInstance(candidate)) {
                        return candidate;
                    }
                }
            }
            return super.bind(type);
        }

        @Override
        @Nullable
        Object read(JsonMapper mapper, JavaType type) {
            return mapper.treeToValue(json(), type);
        }

        @Override
        public JsonNode json() {
            Object value = this.plain.get();
            return (value instanceof JsonNode tree)
                    ? tree.deepCopy()
                    : this.json.protocol().valueToTree(value);
        }
    }
}
