package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.auth.internal.AuthApi;
import dev.asobi.spring.autoconfigure.internal.extension.ExtensionFactoryBean;
import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.internal.OpsWindow;
import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.protocol.internal.Payload;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;
import org.springframework.core.GenericTypeResolver;
import org.springframework.web.service.annotation.HttpExchange;

/** Gives a native image what the library reaches by reflection, and the proxy and the types of each extension interface. */
public final class AsobiRuntimeHints implements RuntimeHintsRegistrar, BeanRegistrationAotProcessor {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources().registerPattern("dev/asobi/spring/auth/schema.sql");
        bind(hints, AuthApi.class.getDeclaredClasses());
        bind(hints, FrameTypes.RECORDS.values().toArray(Type[]::new));
        bind(hints, Entity.class, Payload.class, OpsWindow.class);
        for (Method accessor : AsobiApi.class.getMethods()) {
            Class<?> area = accessor.getReturnType();
            if (area.isAnnotationPresent(HttpExchange.class)) {
                hints.proxies().registerJdkProxy(AopProxyUtils.completeJdkProxyInterfaces(area));
                registerMethods(hints, area);
            }
        }
        registerMethods(hints, AsobiOps.class);
    }

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        if (bean.getBeanClass() != ExtensionFactoryBean.class) {
            return null;
        }
        Class<?> type = bean.getBeanType().getGeneric().toClass();
        return (context, code) -> {
            RuntimeHints hints = context.getRuntimeHints();
            hints.proxies().registerJdkProxy(type);
            registerMethods(hints, type);
        };
    }

    private static void registerMethods(RuntimeHints hints, Class<?> type) {
        for (Method method : type.getMethods()) {
            hints.reflection().registerMethod(method, ExecutableMode.INVOKE);
            bind(hints, GenericTypeResolver.resolveType(method.getGenericReturnType(), type));
            for (Type parameter : method.getGenericParameterTypes()) {
                bind(hints, GenericTypeResolver.resolveType(parameter, type));
            }
        }
    }

    private static void bind(RuntimeHints hints, Type... types) {
        new BindingReflectionHintsRegistrar().registerReflectionHints(hints.reflection(), types);
    }
}
