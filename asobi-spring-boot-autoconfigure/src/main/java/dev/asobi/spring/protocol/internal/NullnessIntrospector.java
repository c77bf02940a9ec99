package dev.asobi.spring.protocol.internal;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.asobi.spring.protocol.GameData;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.JacksonAnnotationIntrospector;

/**
 * Makes a record's declared nullness true on the wire. In a {@code @Nullable} component the server's
 * {@code "undefined"} is null, and nowhere else. A missing list or map is empty, and any other missing value is an
 * error. {@link GameData} is left exactly as it came.
 */
final class NullnessIntrospector extends JacksonAnnotationIntrospector {

    @Override
    public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated annotated) {
        Object declared = super.findDeserializer(config, annotated);
        RecordComponent component = componentOf(annotated);
        return (declared == null && component != null && isNullable(component))
                ? new UndefinedAsNull(annotated.getType())
                : declared;
    }

    @Override
    public JsonSetter.Value findSetterInfo(MapperConfig<?> config, Annotated annotated) {
        RecordComponent component = componentOf(annotated);
        if (component == null || isNullable(component) || component.getType().isPrimitive()) {
            return super.findSetterInfo(config, annotated);
        }
        return JsonSetter.Value.forValueNulls(annotated.getType().isContainerType() ? Nulls.AS_EMPTY : Nulls.FAIL);
    }

    private static @Nullable RecordComponent componentOf(Annotated annotated) {
        if (annotated instanceof AnnotatedParameter parameter
                && parameter.getMember() instanceof Constructor<?> constructor
                && parameter.getDeclaringClass().isRecord()
                && parameter.getRawType() != GameData.class) {
            RecordComponent[] components = parameter.getDeclaringClass().getRecordComponents();
            return (components.length == constructor.getParameterCount()) ? components[parameter.getIndex()] : null;
        }
        return null;
    }

    private static boolean isNullable(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    private static final class UndefinedAsNull extends ValueDeserializer<Object> {

        private final JavaType type;

        UndefinedAsNull(JavaType type) {
            this.type = type;
        }

        @Override
        public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
            boolean undefined = parser.hasToken(JsonToken.VALUE_STRING) && "undefined".equals(parser.getString());
            return undefined ? null : context.readValue(parser, this.type);
        }
    }
}
