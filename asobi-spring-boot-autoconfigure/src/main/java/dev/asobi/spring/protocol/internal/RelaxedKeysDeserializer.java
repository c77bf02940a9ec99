package dev.asobi.spring.protocol.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.util.NameTransformer;
import tools.jackson.databind.util.TokenBuffer;

/** Binds a record or bean from keys in any {@link KeyStyle}, and refuses two keys for one property. */
final class RelaxedKeysDeserializer extends DelegatingDeserializer {

    private static final int MAX_KNOWN_KEYS = 256;

    private final List<Unwrapped> unwrapped;

    private volatile @Nullable Properties properties;

    private RelaxedKeysDeserializer(ValueDeserializer<?> bean, List<Unwrapped> unwrapped) {
        super(bean);
        this.unwrapped = unwrapped;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
        return (delegate instanceof BeanDeserializerBase)
                ? new RelaxedKeysDeserializer(delegate, this.unwrapped)
                : delegate;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        return super.deserialize(renamed(parser, context), context);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context, Object target) {
        return super.deserialize(renamed(parser, context), context, target);
    }

    private JsonParser renamed(JsonParser parser, DeserializationContext context) {
        // After a type id, Jackson hands over in the middle of the object.
        if (!parser.hasToken(JsonToken.START_OBJECT) && !parser.hasToken(JsonToken.PROPERTY_NAME)) {
            return parser;
        }
        Properties properties = properties(context);
        Map<String, String> seen = new HashMap<>();
        TokenBuffer buffer = context.bufferForInputBuffering(parser);
        buffer.writeStartObject();
        String key = parser.hasToken(JsonToken.START_OBJECT) ? parser.nextName() : parser.currentName();
        for (; key != null; key = parser.nextName()) {
            String property = properties.of(key);
            String earlier = (property != null) ? seen.put(property, key) : null;
            if (earlier != null) {
                return context.reportInputMismatch(
                        this,
                        "The keys '%s' and '%s' are both for one property of %s",
                        earlier,
                        key,
                        handledType().getSimpleName());
            }
            buffer.writeName((property != null) ? property : key);
            parser.nextToken();
            buffer.copyCurrentStructure(parser);
        }
        buffer.writeEndObject();
        return buffer.asParserOnFirstToken(context, parser);
    }

    private Properties properties(DeserializationContext context) {
        Properties known = this.properties;
        if (known == null) {
            known = new Properties(declaredNames(context));
            this.properties = known;
        }
        return known;
    }

    /** Returns each property's name, under itself and under its aliases. */
    private Map<String, String> declaredNames(DeserializationContext context) {
        Map<String, String> names = new HashMap<>();
        ((BeanDeserializerBase) getDelegatee()).properties().forEachRemaining((property) -> {
            String name = property.getName();
            names.put(name, name);
            property.findAliases(context.getConfig())
                    .forEach((alias) -> names.putIfAbsent(alias.getSimpleName(), name));
        });
        for (Unwrapped part : this.unwrapped) {
            ValueDeserializer<?> deserializer = context.findContextualValueDeserializer(part.type(), null);
            if (deserializer instanceof RelaxedKeysDeserializer inner) {
                inner.declaredNames(context)
                        .forEach((key, name) -> names.putIfAbsent(
                                part.names().transform(key), part.names().transform(name)));
            }
        }
        return names;
    }

    /** A {@code @JsonUnwrapped} property, whose own properties are keys of the outer object. */
    private record Unwrapped(JavaType type, NameTransformer names) {}

    /** Finds the property that a key is for. */
    private static final class Properties {

        /** Stands for no property. */
        private static final String NONE = "";

        /** The declared names, and then the keys that have been looked up, since every frame brings the same ones. */
        private final Map<String, String> byKey = new ConcurrentHashMap<>();

        private final Map<String, String> byCanonicalKey = new HashMap<>();

        Properties(Map<String, String> declared) {
            this.byKey.putAll(declared);
            // Properties that differ only in their spelling bind by their exact names.
            this.byKey.forEach((key, name) -> this.byCanonicalKey.merge(
                    KeyStyle.canonical(key), name, (one, other) -> one.equals(other) ? one : NONE));
        }

        @Nullable
        String of(String key) {
            String property = this.byKey.get(key);
            if (property == null) {
                property = this.byCanonicalKey.getOrDefault(KeyStyle.canonical(key), NONE);
                if (this.byKey.size() < MAX_KNOWN_KEYS) {
                    this.byKey.put(key, property);
                }
            }
            return property.isEmpty() ? null : property;
        }
    }

    /** Wraps the deserializer of every record and bean, unless its creator takes the whole object. */
    static final class Modifier extends ValueDeserializerModifier {

        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier description, ValueDeserializer<?> deserializer) {
            return (deserializer instanceof BeanDeserializerBase bean
                            && !bean.getValueInstantiator().canCreateUsingDelegate())
                    ? new RelaxedKeysDeserializer(bean, unwrappedIn(description.get(), config))
                    : deserializer;
        }

        private static List<Unwrapped> unwrappedIn(BeanDescription bean, DeserializationConfig config) {
            List<Unwrapped> unwrapped = new ArrayList<>();
            for (BeanPropertyDefinition property : bean.findProperties()) {
                AnnotatedMember member = property.getPrimaryMember();
                NameTransformer names = (member != null)
                        ? config.getAnnotationIntrospector().findUnwrappingNameTransformer(config, member)
                        : null;
                if (names != null) {
                    unwrapped.add(new Unwrapped(property.getPrimaryType(), names));
                }
            }
            return unwrapped;
        }
    }
}
