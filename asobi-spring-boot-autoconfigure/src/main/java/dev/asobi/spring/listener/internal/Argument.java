package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.lang.reflect.Type;
import java.util.Map;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.MethodParameter;
import org.springframework.core.Nullness;

/** One parameter of an annotated method, and where its value comes from. */
record Argument(Source source, Type type, boolean nullable) {

    private static final Map<Type, Source> BY_TYPE = Map.of(
            AsobiClient.class, Source.CLIENT,
            Routine.class, Source.ROUTINE,
            WorldView.class, Source.VIEW,
            AsobiFrame.class, Source.FRAME);

    static Argument of(MethodParameter parameter, Class<?> owner) {
        Type type = GenericTypeResolver.resolveType(parameter.getGenericParameterType(), owner);
        return new Argument(
                parameter.hasParameterAnnotation(AsobiBotConfig.class)
                        ? Source.CONFIG
                        : BY_TYPE.getOrDefault(type, Source.PAYLOAD),
                type,
                Nullness.forMethodParameter(parameter) == Nullness.NULLABLE);
    }

    enum Source {
        CLIENT,
        CONFIG,
        ROUTINE,
        VIEW,
        FRAME,
        PAYLOAD,
        /** The default value of a Kotlin parameter. */
        DEFAULT
    }
}
