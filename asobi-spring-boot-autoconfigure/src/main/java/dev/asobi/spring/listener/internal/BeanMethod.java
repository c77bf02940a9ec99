package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.support.internal.kotlin.KotlinFunction;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import java.lang.annotation.Annotation;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.resilience.annotation.RetryAnnotationBeanPostProcessor;
import org.springframework.resilience.annotation.Retryable;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ExceptionTypeFilter;
import org.springframework.util.ReflectionUtils;

/**
 * A checked {@link AsobiListener}, {@link AsobiScheduled} or {@link AsobiRoutine} method: whose clients it runs for, what
 * it takes, how it shows that it is done, and how to call it.
 */
abstract class BeanMethod {

    static final Log logger = LogFactory.getLog(ListenerProcessor.class);

    final Method method;

    /** The method as {@code Guard.watch}. */
    final String name;

    /** The server that the annotation names, or an empty string. */
    final String server;

    /** The fleet that the annotation names, or an empty string. */
    final String fleet;

    final ReturnStyle returnStyle;

    final List<Argument> arguments;

    private final @Nullable KotlinFunction kotlin;

    private volatile @Nullable MethodHandle invocable;

    BeanMethod(Class<?> owner, Method method, Annotation annotation, ConfigurableListableBeanFactory beans) {
        Assert.isTrue(!Modifier.isStatic(method.getModifiers()), "it must not be static");
        this.method = method;
        this.kotlin = KotlinSupport.functionOf(method);
        this.name = owner.getSimpleName() + "." + ((this.kotlin != null) ? this.kotlin.name() : method.getName());
        this.server = resolve(MergedAnnotation.from(annotation).getString("server"), beans);
        this.fleet = resolve(MergedAnnotation.from(annotation).getString("fleet"), beans);
        this.returnStyle = ReturnStyle.of(method);
        List<Argument> declared = IntStream.range(0, KotlinSupport.parameterCount(method))
                .mapToObj((i) -> Argument.of(new MethodParameter(method, i), owner))
                .toList();
        this.arguments = (this.kotlin != null)
                ? withDefaults(declared, this.kotlin, annotation instanceof AsobiListener)
                : declared;
        boolean isRoutine = annotation instanceof AsobiRoutine || takes(Source.ROUTINE);
        if (isRoutine) {
            Assert.isTrue(
                    this.returnStyle == ReturnStyle.RETURNS,
                    "it must return void and not suspend, since a routine waits through its Routine");
            Assert.isTrue(
                    !AnnotatedElementUtils.hasAnnotation(method, Async.class),
                    "@Async would take it off its routine's thread");
        }
        checkRetryable(owner, isRoutine, beans);
    }

    static String resolve(String text, ConfigurableBeanFactory beans) {
        return Objects.requireNonNullElse(beans.resolveEmbeddedValue(text), "");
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

    /** Spring's proxy does the retrying. This refuses a {@link Retryable} that it would ignore, or apply wrongly. */
    private void checkRetryable(Class<?> owner, boolean isRoutine, ListableBeanFactory beans) {
        Retryable retryable = AnnotatedElementUtils.findMergedAnnotation(this.method, Retryable.class);
        if (retryable == null) {
            retryable = AnnotatedElementUtils.findMergedAnnotation(owner, Retryable.class);
        }
        if (retryable == null) {
            return;
        }
        Assert.isTrue(
                beans.getBeanNamesForType(RetryAnnotationBeanPostProcessor.class, true, false).length > 0,
                "@Retryable needs @EnableResilientMethods on a configuration class");
        Assert.isTrue(
                this.returnStyle == ReturnStyle.RETURNS || this.returnStyle == ReturnStyle.COMPLETES_PUBLISHER,
                "@Retryable does not see a future or a coroutine fail: return void or a Mono");
        Assert.isTrue(
                !isRoutine
                        || !new ExceptionTypeFilter(List.of(retryable.includes()), List.of(retryable.excludes()))
                                .match(Error.class),
                "@Retryable would run it again when it is cancelled: write @Retryable(Exception.class)");
    }

    final void checkTakesOnly(String description, Source... allowed) {
        for (Argument argument : this.arguments) {
            Assert.isTrue(
                    argument.source() == Source.CONFIG
                            || argument.source() == Source.DEFAULT
                            || List.of(allowed).contains(argument.source()),
                    () -> "it can take %s, but not %s"
                            .formatted(description, argument.type().getTypeName()));
        }
    }

    final boolean takes(Source source) {
        return this.arguments.stream().anyMatch((argument) -> argument.source() == source);
    }

    /** Attaches the method to a client, which is a fleet's bot or else the service's own. */
    final void attach(DefaultAsobiClient client, @Nullable Bot bot, Supplier<Object> bean) {
        @Nullable Object[] configs = (bot != null && takes(Source.CONFIG)) ? configs(bot) : null;
        attach(client, new Invocation(this, client, bean, configs), (bot != null) ? bot.index() : 0);
    }

    abstract void attach(DefaultAsobiClient client, Invocation invocation, int botIndex);

    /** Binds now, so that a wrong value fails before the bot connects. */
    private @Nullable Object[] configs(Bot bot) {
        return this.arguments.stream()
                .map((each) -> (each.source() == Source.CONFIG) ? bot.config(each.type(), each.nullable()) : null)
                .toArray();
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

    /** An {@link AsobiRoutine} method. */
    static final class RoutineMethod extends BeanMethod {

        RoutineMethod(Class<?> owner, Method method, AsobiRoutine annotation, ConfigurableListableBeanFactory beans) {
            super(owner, method, annotation, beans);
            checkTakesOnly("AsobiClient and Routine, whose view() stays current", Source.CLIENT, Source.ROUTINE);
        }

        @Override
        void attach(DefaultAsobiClient client, Invocation invocation, int botIndex) {
            Routines.of(client).whileInPlay(this.name, invocation);
        }
    }

    /** An {@link AsobiScheduled} method. */
    static final class ScheduledMethod extends BeanMethod {

        /** Multiples of the golden ratio fall evenly on a period however many there are, so a resize moves no one. */
        private static final double GOLDEN_RATIO = 0.6180339887498949;

        private final Duration period;

        ScheduledMethod(
                Class<?> owner, Method method, AsobiScheduled annotation, ConfigurableListableBeanFactory beans) {
            super(owner, method, annotation, beans);
            this.period = DurationFormatterUtils.detectAndParse(
                    resolve(annotation.value(), beans).strip());
            Assert.isTrue(this.period.compareTo(Duration.ofMillis(1)) >= 0, "its period must be at least 1ms");
            checkTakesOnly("AsobiClient, Routine and WorldView", Source.CLIENT, Source.ROUTINE, Source.VIEW);
            if (OrderUtils.getOrder(method) != null
                    && !AnnotatedElementUtils.hasAnnotation(method, AsobiListener.class)) {
                logger.warn(this.name + " has an @Order, which has no effect on a schedule");
            }
        }

        @Override
        void attach(DefaultAsobiClient client, Invocation invocation, int botIndex) {
            client.every(
                    Duration.ofNanos((long) (botIndex * GOLDEN_RATIO % 1 * this.period.toNanos())),
                    this.period,
                    takes(Source.ROUTINE)
                            ? Routines.of(client).inOrder(this.name, invocation, null)
                            : invocation.handler());
        }
    }
}
