package dev.asobi.spring.listener.internal;

import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.support.internal.kotlin.KotlinFunction;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodParameter;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What an annotated method takes, how it shows that it is done, and how to call it. */
final class Signature {

    private final Method method;

    private final String name;

    private final @Nullable KotlinFunction kotlin;

    private final ReturnStyle returnStyle;

    private final List<Argument> arguments;

    private volatile @Nullable MethodHandle invocable;

    Signature(Class<?> owner, Method method, boolean hasPayload) {
        Assert.isTrue(!Modifier.isStatic(method.getModifiers()), "it must not be static");
        this.method = method;
        this.kotlin = KotlinSupport.functionOf(method);
        this.name = owner.getSimpleName() + "." + ((this.kotlin != null) ? this.kotlin.name() : method.getName());
        this.returnStyle = ReturnStyle.of(method);
        List<Argument> declared = IntStream.range(0, KotlinSupport.parameterCount(method))
                .mapToObj((i) -> Argument.of(new MethodParameter(method, i), owner))
                .toList();
        this.arguments = (this.kotlin != null) ? withDefaults(declared, this.kotlin, hasPayload) : declared;
    }

    /** The payload goes to the parameter that has no default, or else to the first that could take it. */
    private static List<Argument> withDefaults(List<Argument> declared, KotlinFunction kotlin, boolean hasPayload) {
        boolean isPayloadFree = hasPayload
                && IntStream.range(0, declared.size())
                        .allMatch((i) -> declared.get(i).source() != Source.PAYLOAD || kotlin.hasDefault(i));
        List<Argument> arguments = new ArrayList<>(declared);
        for (int i = 0; i < declared.size(); i++) {
            if (kotlin.hasDefault(i)) {
                Source source = declared.get(i).source();
                boolean isSpare = source == Source.PAYLOAD && !isPayloadFree;
                isPayloadFree &= source != Source.PAYLOAD;
                Type type = declared.get(i).type();
                // Bound to a primitive, a null would become zero and never reach the default.
                Type boxed = (type instanceof Class<?> raw) ? ClassUtils.resolvePrimitiveIfNecessary(raw) : type;
                arguments.set(i, new Argument(isSpare ? Source.DEFAULT : source, boxed, true));
            }
        }
        return List.copyOf(arguments);
    }

    Method method() {
        return this.method;
    }

    /** Returns the method as {@code Guard.watch}. */
    String name() {
        return this.name;
    }

    ReturnStyle returnStyle() {
        return this.returnStyle;
    }

    List<Argument> arguments() {
        return this.arguments;
    }

    boolean takes(Source source) {
        return this.arguments.stream().anyMatch((argument) -> argument.source() == source);
    }

    /**
     * Returns what calls the method on a bean that may be a proxy, and fails if the proxy hides it. It takes the bean and
     * an array of values. Reflection would add frames to the stack that every parked routine keeps.
     */
    MethodHandle invocableOn(Class<?> beanClass) {
        MethodHandle invocable = this.invocable;
        if (invocable == null) {
            Method method = AopUtils.selectInvocableMethod(this.method, beanClass);
            Assert.isTrue(
                    !(ClassUtils.getUserClass(beanClass) != beanClass && Modifier.isFinal(method.getModifiers())),
                    "it must not be final, since its bean is a proxy");
            ReflectionUtils.makeAccessible(method);
            invocable = spreading(method);
            this.invocable = invocable;
        }
        return invocable;
    }

    private static MethodHandle spreading(Method method) {
        try {
            return MethodHandles.lookup()
                    .unreflect(method)
                    .asFixedArity()
                    .asSpreader(Object[].class, method.getParameterCount())
                    .asType(MethodType.methodType(Object.class, Object.class, Object[].class));
        } catch (IllegalAccessException ex) {
            throw new IllegalStateException(ex);
        }
    }

    @Nullable
    Object invoke(Object bean, @Nullable Object[] values) throws Throwable {
        MethodHandle invocable = invocableOn(bean.getClass());
        if (this.kotlin != null && needsDefaults(values)) {
            return this.kotlin.callWithDefaults(bean, values);
        }
        return invocable.invokeExact(bean, values);
    }

    boolean needsDefaults(@Nullable Object[] values) {
        for (int i = 0; this.kotlin != null && i < this.arguments.size(); i++) {
            if (values[i] == null && this.kotlin.hasDefault(i)) {
                return true;
            }
        }
        return false;
    }
}
