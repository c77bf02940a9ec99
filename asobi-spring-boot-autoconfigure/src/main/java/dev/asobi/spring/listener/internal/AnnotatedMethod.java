package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.OrderedCalls;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.protocol.internal.FrameTypes;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.internal.EntityTracker;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.format.datetime.standard.DurationFormatterUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** A checked {@link AsobiListener}, {@link AsobiScheduled} or {@link AsobiRoutine} method. */
final class AnnotatedMethod {

    private static final Duration MIN_PERIOD = Duration.ofMillis(1);

    /** Multiples of the golden ratio fall evenly on a period however many there are, so a resize moves no one. */
    private static final double GOLDEN_RATIO = 0.6180339887498949;

    private static final Log logger = LogFactory.getLog(ListenerProcessor.class);

    private final Signature signature;

    private final Target target;

    private final @Nullable Topics topics;

    /** Zero unless it is a schedule. */
    private final Duration period;

    /** Null unless it is a listener. */
    private final @Nullable ListenerOptions options;

    private AnnotatedMethod(
            Signature signature,
            Target target,
            @Nullable Topics topics,
            @Nullable ListenerOptions options,
            Duration period) {
        this.signature = signature;
        this.target = target;
        this.topics = topics;
        this.options = options;
        this.period = period;
        if (isRoutine()) {
            Assert.isTrue(
                    signature.returnStyle() == ReturnStyle.RETURNS,
                    "it must return void and not suspend, since a routine waits through its Routine");
            Assert.isTrue(
                    !AnnotatedElementUtils.hasAnnotation(signature.method(), Async.class),
                    "@Async would take it off its routine's thread");
        }
    }

    static AnnotatedMethod listener(
            Class<?> owner,
            Method method,
            AsobiListener annotation,
            UnaryOperator<String> placeholders,
            BeanFactory beans) {
        String[] topics = Arrays.stream(annotation.value())
                .map(placeholders)
                .flatMap((list) -> Arrays.stream(StringUtils.tokenizeToStringArray(list, ",")))
                .toArray(String[]::new);
        Signature signature = new Signature(owner, method, true);
        List<Type> payloads = signature.arguments().stream()
                .filter((argument) -> argument.source() == Source.PAYLOAD)
                .map(Argument::type)
                .toList();
        Assert.isTrue(
                payloads.size() <= 1,
                () -> "it can take one payload, besides AsobiClient, Routine, WorldView and AsobiFrame, but takes "
                        + payloads.stream().map(Type::getTypeName).collect(Collectors.joining(" and ")));
        payloads.forEach((payload) -> Arrays.stream(topics).forEach((topic) -> checkPayload(topic, payload)));
        payloads.forEach((payload) -> KotlinSupport.checkJson(method, payload));
        Arrays.stream(topics).forEach((topic) -> warnIfUnlikely(signature, topic));
        return new AnnotatedMethod(
                signature,
                new Target(placeholders.apply(annotation.server()), placeholders.apply(annotation.fleet())),
                Topics.of(topics),
                new ListenerOptions(owner, signature, annotation, placeholders, beans),
                Duration.ZERO);
    }

    private static void warnIfUnlikely(Signature signature, String topic) {
        String listens = signature.name() + " listens to " + topic;
        if (topic.equals("session.connected")) {
            logger.warn(
                    listens + ", which is a reply and never a topic. To hear of a connection, listen to client.state");
        }
        TopicTypos.meant(topic)
                .ifPresent((meant) -> logger.warn(listens + ", which is one slip away from " + meant
                        + ". It will hear only what the game sends under that name"));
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
        Assert.isTrue(period.compareTo(MIN_PERIOD) >= 0, "its period must be at least 1ms");
        AnnotatedMethod scheduled = new AnnotatedMethod(
                new Signature(owner, method, false),
                new Target(placeholders.apply(annotation.server()), placeholders.apply(annotation.fleet())),
                null,
                null,
                period);
        scheduled.checkTakesOnly("AsobiClient, Routine and WorldView", Source.CLIENT, Source.ROUTINE, Source.VIEW);
        if (OrderUtils.getOrder(method) != null && !AnnotatedElementUtils.hasAnnotation(method, AsobiListener.class)) {
            logger.warn(scheduled.signature.name() + " has an @Order, which has no effect on a schedule");
        }
        return scheduled;
    }

    static AnnotatedMethod routine(
            Class<?> owner, Method method, AsobiRoutine annotation, UnaryOperator<String> placeholders) {
        AnnotatedMethod routine = new AnnotatedMethod(
                new Signature(owner, method, false),
                new Target(placeholders.apply(annotation.server()), placeholders.apply(annotation.fleet())),
                null,
                null,
                Duration.ZERO);
        routine.checkTakesOnly("AsobiClient and Routine, whose view() stays current", Source.CLIENT, Source.ROUTINE);
        return routine;
    }

    private void checkTakesOnly(String description, Source... allowed) {
        for (Argument argument : this.signature.arguments()) {
            Assert.isTrue(
                    argument.source() == Source.CONFIG
                            || argument.source() == Source.DEFAULT
                            || List.of(allowed).contains(argument.source()),
                    () -> "it can take %s, but not %s"
                            .formatted(description, argument.type().getTypeName()));
        }
    }

    void checkRetryable(Class<?> owner, ListableBeanFactory beans) {
        RetryCheck.check(owner, this.signature, isRoutine(), beans);
    }

    private boolean isRoutine() {
        return this.signature.takes(Source.ROUTINE) || (this.topics == null && this.period.isZero());
    }

    Method method() {
        return this.signature.method();
    }

    /** Returns the fleet named, or an empty string. */
    String fleet() {
        return this.target.fleet();
    }

    /** Returns the server named, or an empty string. */
    String server() {
        return this.target.server();
    }

    boolean takesConfig() {
        return this.signature.takes(Source.CONFIG);
    }

    /** Attaches the method to a client, which is a fleet's bot or else the service's own. */
    void attach(DefaultAsobiClient client, @Nullable Bot bot, Supplier<Object> bean) {
        int index = (bot != null) ? bot.index() : 0;
        Invocation invocation = new Invocation(
                this.signature, this.options, client, bean, (bot != null && takesConfig()) ? configs(bot) : null);
        boolean waits = this.signature.takes(Source.ROUTINE);
        String name = this.signature.name();
        if (this.topics != null && this.options != null) {
            OrderedCalls.Keys keys = this.options.keys(this.topics);
            OrderedCalls conversations = waits ? Routines.of(client).inOrder(name, invocation, keys) : null;
            Listener.Handler handler = (conversations != null)
                    ? conversations
                    : this.options.hasKey() ? new UnfinishedCalls(invocation).inOrder(keys) : invocation.handler();
            client.listen(this.options.listener(this.topics, handler, conversations, client.runner()));
        } else if (!this.period.isZero()) {
            client.every(
                    Duration.ofNanos((long) (index * GOLDEN_RATIO % 1 * this.period.toNanos())),
                    this.period,
                    waits ? Routines.of(client).inOrder(name, invocation, null) : invocation.handler());
        } else {
            Routines.of(client).whileInPlay(name, invocation);
        }
    }

    /** Binds now, so that a wrong value fails before the bot connects. */
    private @Nullable Object[] configs(Bot bot) {
        @Nullable Object[] configs = new Object[this.signature.arguments().size()];
        for (int i = 0; i < configs.length; i++) {
            Argument argument = this.signature.arguments().get(i);
            configs[i] = (argument.source() == Source.CONFIG) ? bot.config(argument.type(), argument.nullable()) : null;
        }
        return configs;
    }

    /** Fails if a proxy of this class hides the method. */
    void checkInvocableOn(Class<?> beanClass) {
        this.signature.invocableOn(beanClass);
    }

    /** Whose clients the method runs for. */
    private record Target(String server, String fleet) {}
}
