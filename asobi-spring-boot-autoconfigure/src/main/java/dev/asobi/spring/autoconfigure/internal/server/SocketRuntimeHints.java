package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.protocol.internal.Payload;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** Keeps the records of frames bindable in a native image. */
public class SocketRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        BindingReflectionHintsRegistrar bindings = new BindingReflectionHintsRegistrar();
        bindings.registerReflectionHints(
                hints.reflection(), FrameTypes.RECORDS.values().toArray(Type[]::new));
        bindings.registerReflectionHints(hints.reflection(), Entity.class, Payload.class);
    }
}
