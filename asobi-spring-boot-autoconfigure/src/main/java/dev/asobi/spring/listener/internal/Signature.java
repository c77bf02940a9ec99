package dev.asobi.spring.listener.internal;

import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.support.internal.KotlinFunction;
import dev.asobi.spring.support.internal.KotlinSupport;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodParameter;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What an annotated method takes, how it ends, and how to call it. */
final class Signature {

    private final Method method;

    private final String name;

    private final @Nullable KotlinFunction kotlin;

    private final Ending ending;

    private final List<Argument> arguments;

    private volatile @Nullable Method invocable;

    Signature(Class<?> owner, Method method, boolean hasPayload) {
        Assert.isTrue(!Modifier.isStatic(method.getModifiers()), "it must not be static");
        this.method = method;
        this.kotlin = KotlinSupport.functionOf(method);
        this.name = owner.getSimpleName() + "." + ((this.kotlin != null) ? this.kotlin.name() : method.getName());
        this.ending = Ending.of(method);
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
                arguments.set(
                        i,
                        new Argument(
                                isSpare ? Source.DEFAULT : source,
                                declared.get(i).type(),
                                true));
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

    Ending ending() {
        return this.ending;
    }

    List<Argument> arguments() {
        return this.arguments;
    }

    boolean takes(Source source) {
        return this.arguments.stream().anyMatch((argument) -> argument.source() == source);
    }

    /** Returns the method to call on a bean that may be a proxy, and fails if the proxy hides it. */
    Method invocableOn(Class<?> beanClass) {
        Method invocable = this.invocable;
        if (invocable == null) {
            invocable = AopUtils.selectInvocableMethod(this.method, beanClass);
            Assert.isTrue(
                    !(ClassUtils.getUserClass(beanClass) != beanClass && Modifier.isFinal(invocable.getModifiers())),
                    "it must not be final, since its bean is a proxy");
            ReflectionUtils.makeAccessible(invocable);
            this.invocable = invocable;
        }
        return invocable;
    }

    @Nullable
    Object invoke(Object bean, @Nullable Object[] values) throws Throwable {
        Method invocable = invocableOn(bean.getClass());
        if (this.kotlin != null && needsDefaults(this.kotlin, values)) {
            return this.kotlin.callWithDefaults(bean, values);
        }
        try {
            return invocable.invoke(bean, values);
        } catch (InvocationTargetException ex) {
            throw ex.getTargetException();
        }
    }

    private boolean needsDefaults(KotlinFunction kotlin, @Nullable Object[] values) {
        for (int i = 0; i < this.arguments.size(); i++) {
            if (values[i] == null && kotlin.hasDefault(i)) {
                return true;
            }
        }
        return false;
    }
}
