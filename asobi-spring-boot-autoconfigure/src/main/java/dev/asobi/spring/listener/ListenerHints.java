package dev.asobi.spring.listener;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.ReflectionHints;
import org.springframework.aot.hint.annotation.ReflectiveProcessor;

/** Keeps listener methods, their payload types and bots' constructors reachable in a native image. */
class ListenerHints implements ReflectiveProcessor {

    private final BindingReflectionHintsRegistrar bindings = new BindingReflectionHintsRegistrar();

    @Override
    public void registerReflectionHints(ReflectionHints hints, AnnotatedElement element) {
        if (element instanceof Method method) {
            hints.registerMethod(method, ExecutableMode.INVOKE);
            for (Type type : method.getGenericParameterTypes()) {
                if (type != AsobiClient.class
                        && type != Routine.class
                        && type != WorldView.class
                        && type != AsobiFrame.class) {
                    this.bindings.registerReflectionHints(hints, type);
                }
            }
        } else if (element instanceof Class<?> bot) {
            hints.registerType(bot, MemberCategory.INVOKE_DECLARED_CONSTRUCTORS);
            Arrays.stream(bot.getDeclaredConstructors())
                    .flatMap((constructor) -> Arrays.stream(constructor.getParameters()))
                    .filter((parameter) -> parameter.isAnnotationPresent(AsobiBotConfig.class))
                    .forEach((config) -> this.bindings.registerReflectionHints(hints, config.getParameterizedType()));
        }
    }
}
