package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.ManagedClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.EntityTracker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.MethodParameter;
import org.springframework.core.Nullness;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A checked {@link AsobiListener} or {@link AsobiScheduled} method. */
final class AnnotatedMethod {

    private static final Set<Type> CONTEXT_TYPES = Set.of(AsobiClient.class, WorldView.class, AsobiFrame.class);

    private static final Duration SHORTEST_PERIOD = Duration.ofMillis(1);

    /** Multiples of the golden ratio fall evenly on a period however many there are, so a resize moves no one. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final Method method;

    private final Type[] types;

    private final boolean[] nullable;

    private final String fleet;

    private final @Nullable Topics topics;

    private final Duration period;

    private volatile @Nullable Method invocable;

    private AnnotatedMethod(Class<?> owner, Method method, String fleet, @Nullable Topics topics, Duration period) {
        Assert.isTrue(!Modifier.isStatic(method.getModifiers()), "it must not be static");
        Assert.isTrue(method.getReturnType() == void.class, "it must return void, since nothing would use its result");
        this.method = method;
        this.fleet = fleet;
        this.topics = topics;
        this.period = period;
        this.types = new Type[method.getParameterCount()];
        this.nullable = new boolean[this.types.length];
        for (int i = 0; i < this.types.length; i++) {
            MethodParameter parameter = new MethodParameter(method, i);
            this.types[i] = GenericTypeResolver.resolveType(parameter.getGenericParameterType(), owner);
            this.nullable[i] = Nullness.forMethodParameter(parameter) == Nullness.NULLABLE;
        }
    }

    static AnnotatedMethod listener(
            Class<?> owner, Method method, AsobiListener annotation, UnaryOperator<String> placeholders) {
        String[] topics = Arrays.stream(annotation.value())
                .map(placeholders)
                .flatMap((list) -> Arrays.stream(StringUtils.tokenizeToStringArray(list, ",")))
                .toArray(String[]::new);
        AnnotatedMethod listener = new AnnotatedMethod(
                owner, method, placeholders.apply(annotation.fleet()), Topics.of(topics), Duration.ZERO);
        List<Type> payloads = Arrays.stream(listener.types)
                .filter((type) -> !CONTEXT_TYPES.contains(type))
                .toList();
        Assert.isTrue(
                payloads.size() <= 1,
                () -> "it can take one payload, besides AsobiClient, WorldView and AsobiFrame, but takes "
                        + payloads.stream().map(Type::getTypeName).collect(Collectors.joining(" and ")));
        payloads.forEach((payload) -> Arrays.stream(topics).forEach((topic) -> checkPayload(topic, payload)));
        return listener;
    }

    /** One of the library's records on another's topic would bind to nonsense, or fail at every event. */
    private static void checkPayload(String topic, Type payload) {
        Class<?> expected = switch (topic) {
            case EntityTracker.APPEARED, EntityTracker.CHANGED, EntityTracker.GONE, Topics.SPAWNED, Topics.GONE ->
                EntityChange.class;
            case Topics.STATE -> AsobiStateEvent.class;
            default -> FrameTypes.RECORDS.get(topic);
        };
        boolean ours = FrameTypes.RECORDS.containsValue(payload)
                || payload == EntityChange.class
                || payload == AsobiStateEvent.class;
        if (ours && expected != null && payload != expected) {
            throw new IllegalArgumentException("the payload of %s is a %s, not a %s"
                    .formatted(topic, expected.getSimpleName(), ((Class<?>) payload).getSimpleName()));
        }
    }

    static AnnotatedMethod scheduled(
            Class<?> owner, Method method, AsobiScheduled annotation, UnaryOperator<String> placeholders) {
        Duration period = DurationFormatterUtils.detectAndParse(
                placeholders.apply(annotation.value()).strip());
        Assert.isTrue(period.compareTo(SHORTEST_PERIOD) >= 0, "its period must be at least 1ms");
        AnnotatedMethod scheduled =
                new AnnotatedMethod(owner, method, placeholders.apply(annotation.fleet()), null, period);
        for (Type type : scheduled.types) {
            Assert.isTrue(
                    type == AsobiClient.class || type == WorldView.class,
                    () -> "it can take AsobiClient and WorldView, but not " + type.getTypeName());
        }
        return scheduled;
    }

    Method method() {
        return this.method;
    }

    /** Returns the fleet named, or an empty string. */
    String fleet() {
        return this.fleet;
    }

    void attach(ManagedClient client, int index, Supplier<Object> bean) {
        Listener.Handler handler = (delivery, topic) -> invoke(bean.get(), delivery, topic);
        if (this.topics != null) {
            client.listen(new Listener(this.topics, handler));
        } else {
            client.every(
                    Duration.ofNanos((long) (index * GOLDEN_RATIO % 1 * this.period.toNanos())), this.period, handler);
        }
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

    private void invoke(Object bean, Delivery delivery, String topic) throws Throwable {
        @Nullable Object[] arguments = new Object[this.types.length];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] =
                    this.nullable[i] ? delivery.argument(this.types[i], topic) : delivery.require(this.types[i], topic);
        }
        try {
            invocableOn(bean.getClass()).invoke(bean, arguments);
        } catch (InvocationTargetException ex) {
            throw ex.getTargetException();
        }
    }
}
