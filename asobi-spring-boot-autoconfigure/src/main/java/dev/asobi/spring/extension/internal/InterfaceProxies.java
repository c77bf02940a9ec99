package dev.asobi.spring.extension.internal;

import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.ReflectionUtils;

/** Inspects and implements an application's interface, which need not be public. */
public final class InterfaceProxies {

    private static final Object[] NO_ARGUMENTS = {};

    private InterfaceProxies() {}

    /** Returns the annotation that an interface must carry. */
    public static <A extends Annotation> A annotation(Class<?> type, Class<A> annotationType) {
        A annotation = AnnotatedElementUtils.getMergedAnnotation(type, annotationType);
        if (annotation == null || !type.isInterface()) {
            throw new IllegalArgumentException(
                    type.getName() + " must be an interface with @" + annotationType.getSimpleName());
        }
        return annotation;
    }

    /** Describes each method that makes a call, and says which one is at fault if that fails. */
    public static <C> Map<Method, C> inspect(Class<?> type, Function<Method, C> describer) {
        Map<Method, C> calls = new HashMap<>();
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !ReflectionUtils.isObjectMethod(method)) {
                try {
                    calls.put(method, describer.apply(method));
                } catch (IllegalArgumentException ex) {
                    throw new IllegalArgumentException("%s.%s cannot call an extension: %s"
                            .formatted(type.getName(), method.getName(), ex.getMessage()));
                }
            }
        }
        return Map.copyOf(calls);
    }

    /** Implements an interface. Its default methods run as written. */
    public static <T, C> T create(
            Class<T> type, Map<Method, C> calls, BiFunction<C, @Nullable Object[], @Nullable Object> invoker) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
                    Object[] arguments = (given != null) ? given : NO_ARGUMENTS;
                    C call = calls.get(method);
                    if (call != null) {
                        return invoker.apply(call, arguments);
                    }
                    if (method.isDefault()) {
                        // InvocationHandler.invokeDefault refuses an interface that is not public.
                        Class<?> owner = method.getDeclaringClass();
                        return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
                                .unreflectSpecial(method, owner)
                                .asFixedArity()
                                .bindTo(proxy)
                                .invokeWithArguments(arguments);
                    }
                    return switch (method.getName()) {
                        case "equals" -> proxy == arguments[0];
                        case "hashCode" -> System.identityHashCode(proxy);
                        default -> "Asobi extension " + type.getName();
                    };
                }));
    }
}
