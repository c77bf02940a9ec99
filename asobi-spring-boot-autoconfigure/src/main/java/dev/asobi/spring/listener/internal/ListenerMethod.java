package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.OrderedCalls;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.support.internal.CappedNames;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import io.micrometer.observation.Observation;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodParameter;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import org.springframework.validation.annotation.ValidationAnnotationUtils;

/** An {@link AsobiListener} method, with its topics, order, condition, key, validation and observation. */
final class ListenerMethod extends BeanMethod {

    private final Topics topics;

    private final int order;

    private final @Nullable ListenerExpression condition;

    private final @Nullable ListenerExpression key;

    private final @Nullable CappedNames observedTopics;

    /** The position of the payload among the parameters, or -1. */
    private final int payload;

    private final @Nullable PayloadValidator validator;

    ListenerMethod(Class<?> owner, Method method, AsobiListener annotation, ConfigurableListableBeanFactory beans) {
        super(owner, method, annotation, beans);
        String[] topics = StringUtils.tokenizeToStringArray(resolve(String.join(",", annotation.value()), beans), ",");
        checkPayload(topics);
        Arrays.stream(topics).forEach(this::warnIfUnlikely);
        this.topics = Topics.of(topics);
        this.order = Objects.requireNonNullElse(
                OrderUtils.getOrder(method), OrderUtils.getOrder(owner, Ordered.LOWEST_PRECEDENCE));
        this.condition = expression("condition", annotation.condition(), beans);
        this.key = expression("key", annotation.key(), beans);
        Assert.isTrue(
                this.key == null || takes(Source.ROUTINE) || this.returnStyle != ReturnStyle.RETURNS,
                "its key would do nothing, since each call ends before the next begins: take a Routine, or return a CompletionStage");
        this.observedTopics = annotation.observed() ? new CappedNames() : null;
        this.payload = this.arguments.stream().map(Argument::source).toList().indexOf(Source.PAYLOAD);
        for (int i = 0; i < this.arguments.size(); i++) {
            Assert.isTrue(i == this.payload || validationGroups(i) == null, "only its payload can be validated");
        }
        Class<?>[] groups = (this.payload >= 0) ? validationGroups(this.payload) : null;
        Assert.isTrue(
                groups == null
                        || ClassUtils.isPresent(
                                "jakarta.validation.Validator", getClass().getClassLoader()),
                PayloadValidator.NO_VALIDATOR);
        this.validator = (groups != null) ? new PayloadValidator(beans, groups) : null;
    }

    private void checkPayload(String[] topics) {
        List<Type> payloads = this.arguments.stream()
                .filter((argument) -> argument.source() == Source.PAYLOAD)
                .map(Argument::type)
                .toList();
        Assert.isTrue(
                payloads.size() <= 1,
                () -> "it can take one payload, besides AsobiClient, Routine, WorldView and AsobiFrame, but takes "
                        + payloads.stream().map(Type::getTypeName).collect(Collectors.joining(" and ")));
        for (Type payload : payloads) {
            Arrays.stream(topics).forEach((topic) -> checkRecord(topic, payload));
            KotlinSupport.checkJson(this.method, payload);
        }
    }

    /** One of the library's records on another's topic would bind to nonsense, or fail at every event. */
    private static void checkRecord(String topic, Type payload) {
        Class<?> expected = TopicTypos.PAYLOADS.get(topic);
        if (expected != null && payload != expected && TopicTypos.PAYLOADS.containsValue(payload)) {
            throw new IllegalArgumentException("the payload of %s is a %s, not a %s"
                    .formatted(topic, expected.getSimpleName(), ((Class<?>) payload).getSimpleName()));
        }
    }

    private void warnIfUnlikely(String topic) {
        String listens = this.name + " listens to " + topic;
        if (topic.equals("session.connected")) {
            logger.warn(
                    listens + ", which is a reply and never a topic. To hear of a connection, listen to client.state");
        }
        TopicTypos.meant(topic)
                .ifPresent((meant) -> logger.warn(listens + ", which is one slip away from " + meant
                        + ". It will hear only what the game sends under that name"));
    }

    private @Nullable ListenerExpression expression(String attribute, String value, ConfigurableBeanFactory beans) {
        String text = resolve(value, beans);
        return text.isBlank() ? null : new ListenerExpression(attribute, text, this.method, this.arguments, beans);
    }

    /** Returns {@code null} unless the parameter, or a type that it holds, is {@code @Valid} or {@code @Validated}. */
    private Class<?> @Nullable [] validationGroups(int index) {
        MethodParameter parameter = new AnnotatedMethod(this.method).getMethodParameters()[index];
        Stream<Annotation> within = annotationsWithin(this.method.getAnnotatedParameterTypes()[index]);
        return Stream.concat(Arrays.stream(parameter.getParameterAnnotations()), within)
                .map(ValidationAnnotationUtils::determineValidationHints)
                .filter(Objects::nonNull)
                .findFirst()
                .map((hints) -> Arrays.copyOf(hints, hints.length, Class[].class))
                .orElse(null);
    }

    private static Stream<Annotation> annotationsWithin(AnnotatedType type) {
        return (type instanceof AnnotatedParameterizedType generic)
                ? Arrays.stream(generic.getAnnotatedActualTypeArguments())
                        .flatMap((held) -> Stream.concat(Arrays.stream(held.getAnnotations()), annotationsWithin(held)))
                : Stream.empty();
    }

    @Override
    void attach(DefaultAsobiClient client, Invocation invocation, int botIndex) {
        OrderedCalls conversations =
                takes(Source.ROUTINE) ? Routines.of(client).inOrder(this.name, invocation, new Keys()) : null;
        Listener.Handler handler = (conversations != null)
                ? conversations
                : (this.key != null) ? new UnfinishedCalls(invocation).inOrder(new Keys()) : invocation.handler();
        BiConsumer<Delivery, String> answers = (conversations != null) ? conversations::offerAnswer : null;
        if (this.condition != null) {
            handler = new Conditional(this.condition, handler, answers, client.runner());
        }
        client.listen(new Listener(this.topics, this.order, handler, answers));
    }

    boolean isObserved() {
        return this.observedTopics != null;
    }

    /** Starts the observation of one call, or returns {@code null} if the listener is not observed. */
    @Nullable
    Observation startObservation(DefaultAsobiClient client, String topic) {
        if (this.observedTopics == null) {
            return null;
        }
        String tag = this.observedTopics.cap(topic);
        return client.runner()
                .newObservation("asobi.listener.call")
                .contextualName("asobi " + tag)
                .lowCardinalityKeyValue("topic", tag)
                .lowCardinalityKeyValue("method", this.name)
                .start();
    }

    void validate(@Nullable Object[] values) {
        if (this.validator != null) {
            this.validator.validate(values[this.payload]);
        }
    }

    /** Tells conversations apart by the listener's key, or else by the sender of a message. */
    private final class Keys implements OrderedCalls.Keys {

        @Override
        public boolean covers(String topic) {
            boolean hasKey =
                    ListenerMethod.this.key != null || topic.equals(Topics.DIRECT) || topic.equals(Topics.CHAT);
            return hasKey && ListenerMethod.this.topics.hears(topic);
        }

        @Override
        public @Nullable Object of(Delivery event, String topic) {
            ListenerExpression key = ListenerMethod.this.key;
            return (key != null) ? key.value(event, topic, Object.class) : event.senderId();
        }
    }

    /** Passes on the events for which the condition holds. The others are not timed, and can only be answers. */
    private record Conditional(
            ListenerExpression condition,
            Listener.Handler handler,
            @Nullable BiConsumer<Delivery, String> answers,
            LaneRunner runner)
            implements Listener.Starting {

        @Override
        public void handle(Delivery delivery, String topic) {
            if (Boolean.TRUE.equals(this.condition.value(delivery, topic, Boolean.class))) {
                this.runner.run(this.handler, delivery, topic);
            } else if (this.answers != null) {
                this.answers.accept(delivery, topic);
            }
        }

        @Override
        public @Nullable Method method() {
            return this.handler.method();
        }
    }
}
