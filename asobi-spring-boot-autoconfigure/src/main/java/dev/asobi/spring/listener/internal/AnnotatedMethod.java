package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.ManagedClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.routine.internal.RoutineBody;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.internal.EntityTracker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.MethodParameter;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** A checked {@link AsobiListener}, {@link AsobiScheduled} or {@link AsobiRoutine} method. */
final class AnnotatedMethod {

    private static final Duration SHORTEST_PERIOD = Duration.ofMillis(1);

    /** Multiples of the golden ratio fall evenly on a period however many there are, so a resize moves no one. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private final Method method;

    private final String name;

    private final List<Argument> arguments;

    private final String fleet;

    private final @Nullable Topics topics;

    /** Zero unless it is a schedule. */
    private final Duration period;

    private volatile @Nullable Method invocable;

    private AnnotatedMethod(Class<?> owner, Method method, String fleet, @Nullable Topics topics, Duration period) {
        Assert.isTrue(!Modifier.isStatic(method.getModifiers()), "it must not be static");
        Assert.isTrue(method.getReturnType() == void.class, "it must return void, since nothing would use its result");
        this.method = method;
        this.fleet = fleet;
        this.topics = topics;
        this.period = period;
        this.name = owner.getSimpleName() + "." + method.getName();
        this.arguments = IntStream.range(0, method.getParameterCount())
                .mapToObj((i) -> Argument.of(new MethodParameter(method, i), owner))
                .toList();
    }

    static AnnotatedMethod listener(
            Class<?> owner, Method method, AsobiListener annotation, UnaryOperator<String> placeholders) {
        String[] topics = Arrays.stream(annotation.value())
                .map(placeholders)
                .flatMap((list) -> Arrays.stream(StringUtils.tokenizeToStringArray(list, ",")))
                .toArray(String[]::new);
        AnnotatedMethod listener = new AnnotatedMethod(
                owner, method, placeholders.apply(annotation.fleet()), Topics.of(topics), Duration.ZERO);
        List<Type> payloads = listener.arguments.stream()
                .filter((argument) -> argument.source() == Source.PAYLOAD)
                .map(Argument::type)
                .toList();
        Assert.isTrue(
                payloads.size() <= 1,
                () -> "it can take one payload, besides AsobiClient, Routine, WorldView and AsobiFrame, but takes "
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
        scheduled.checkTakesOnly("AsobiClient, Routine and WorldView", Source.CLIENT, Source.ROUTINE, Source.VIEW);
        return scheduled;
    }

    static AnnotatedMethod routine(
            Class<?> owner, Method method, AsobiRoutine annotation, UnaryOperator<String> placeholders) {
        AnnotatedMethod routine =
                new AnnotatedMethod(owner, method, placeholders.apply(annotation.fleet()), null, Duration.ZERO);
        routine.checkTakesOnly("AsobiClient and Routine, whose view() stays current", Source.CLIENT, Source.ROUTINE);
        return routine;
    }

    private void checkTakesOnly(String description, Source... allowed) {
        for (Argument argument : this.arguments) {
            Assert.isTrue(
                    argument.source() == Source.CONFIG || List.of(allowed).contains(argument.source()),
                    () -> "it can take %s, but not %s"
                            .formatted(description, argument.type().getTypeName()));
        }
    }

    Method method() {
        return this.method;
    }

    /** Returns the fleet named, or an empty string. */
    String fleet() {
        return this.fleet;
    }

    boolean takesConfig() {
        return this.arguments.stream().anyMatch((argument) -> argument.source() == Source.CONFIG);
    }

    /** Attaches the method to a client, which is a fleet's bot or else the service's own. */
    void attach(ManagedClient client, @Nullable Bot bot, Supplier<Object> bean, Supplier<Locomotion> locomotion) {
        int index = (bot != null) ? bot.index() : 0;
        Invocation invocation = new Invocation(client, bean, (bot != null && takesConfig()) ? configs(bot) : null);
        boolean waits = this.arguments.stream().anyMatch((argument) -> argument.source() == Source.ROUTINE);
        if (this.topics != null) {
            client.listen(new Listener(
                    this.topics, waits ? Routines.of(client, locomotion).inOrder(this.name, invocation) : invocation));
        } else if (!this.period.isZero()) {
            client.every(
                    Duration.ofNanos((long) (index * GOLDEN_RATIO % 1 * this.period.toNanos())),
                    this.period,
                    waits ? Routines.of(client, locomotion).unlessBusy(this.name, invocation) : invocation);
        } else {
            Routines.of(client, locomotion).whileInPlay(this.name, invocation);
        }
    }

    /** Binds now, so that a wrong value fails before the bot connects. */
    private @Nullable Object[] configs(Bot bot) {
        @Nullable Object[] configs = new Object[this.arguments.size()];
        for (int i = 0; i < configs.length; i++) {
            Argument argument = this.arguments.get(i);
            configs[i] = (argument.source() == Source.CONFIG) ? bot.config(argument.type(), argument.nullable()) : null;
        }
        return configs;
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

    /** Calls the method for one client. */
    private final class Invocation implements Listener.Handler, RoutineBody {

        private final ManagedClient client;

        private final Supplier<Object> bean;

        /** The bot's config at each position that takes it, if any does. */
        private final @Nullable Object @Nullable [] configs;

        Invocation(ManagedClient client, Supplier<Object> bean, @Nullable Object @Nullable [] configs) {
            this.configs = configs;
            this.client = client;
            this.bean = bean;
        }

        @Override
        public void handle(Delivery delivery, String topic) throws Throwable {
            run(null, delivery, topic);
        }

        @Override
        public void run(@Nullable Routine routine, @Nullable Delivery event, String topic) throws Throwable {
            Object bean = this.bean.get();
            List<Argument> arguments = AnnotatedMethod.this.arguments;
            @Nullable Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments
                        .get(i)
                        .value(this.client, (this.configs != null) ? this.configs[i] : null, routine, event, topic);
            }
            try {
                invocableOn(bean.getClass()).invoke(bean, values);
            } catch (InvocationTargetException ex) {
                throw ex.getTargetException();
            }
        }
    }
}
