package dev.asobi.spring.autoconfigure.internal.extension;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.internal.OpsWindow;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.core.GenericTypeResolver;
import org.springframework.web.service.annotation.HttpExchange;

/** Gives a native image the proxies and records of the HTTP routes, found from the methods that use them. */
public final class HttpRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        for (Method accessor : AsobiApi.class.getMethods()) {
            Class<?> area = accessor.getReturnType();
            if (area.isAnnotationPresent(HttpExchange.class)) {
                hints.proxies().registerJdkProxy(AopProxyUtils.completeJdkProxyInterfaces(area));
                registerMethods(hints, area);
            }
        }
        registerMethods(hints, AsobiOps.class);
        new BindingReflectionHintsRegistrar().registerReflectionHints(hints.reflection(), OpsWindow.class);
    }

    static void registerMethods(RuntimeHints hints, Class<?> type) {
        BindingReflectionHintsRegistrar binding = new BindingReflectionHintsRegistrar();
        for (Method method : type.getMethods()) {
            hints.reflection().registerMethod(method, ExecutableMode.INVOKE);
            binding.registerReflectionHints(
                    hints.reflection(), GenericTypeResolver.resolveType(method.getGenericReturnType(), type));
            for (Type parameter : method.getGenericParameterTypes()) {
                binding.registerReflectionHints(hints.reflection(), GenericTypeResolver.resolveType(parameter, type));
            }
        }
    }
}
