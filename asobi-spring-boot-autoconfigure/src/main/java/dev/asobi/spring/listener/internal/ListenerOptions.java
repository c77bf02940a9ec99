package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.OrderedCalls;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.internal.Argument.Source;
import dev.asobi.spring.support.internal.CappedNames;
import io.micrometer.observation.Observation;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.AnnotatedMethod;
import org.springframework.core.annotation.OrderUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.validation.annotation.ValidationAnnotationUtils;

/** What a listener asks for besides its topics: a place in the order, a condition, a key, validation and an observation. */
final class ListenerOptions {

    private final String name;

    private final int order;

    private final @Nullable ListenerExpression condition;

    private final @Nullable ListenerExpression key;

    private final @Nullable CappedNames observedTopics;

    private final int payload;

    private final @Nullable PayloadValidator validator;

    ListenerOptions(
            Class<?> owner,
            Signature signature,
            AsobiListener annotation,
            UnaryOperator<String> placeholders,
            BeanFactory beans) {
        Method method = signature.method();
        List<Argument> arguments = signature.arguments();
        this.name = signature.name();
        this.order = Objects.requireNonNullElse(
                OrderUtils.getOrder(method), OrderUtils.getOrder(owner, Ordered.LOWEST_PRECEDENCE));
        String condition = placeholders.apply(annotation.condition());
        this.condition =
                condition.isBlank() ? null : new ListenerExpression("condition", condition, method, arguments, beans);
        String key = placeholders.apply(annotation.key());
        this.key = key.isBlank() ? null : new ListenerExpression("key", key, method, arguments, beans);
        Assert.isTrue(
                this.key == null || signature.takes(Source.ROUTINE) || signature.returnStyle() != ReturnStyle.RETURNS,
                "its key would do nothing, since each call ends before the next begins: take a Routine, or return a CompletionStage");
        this.observedTopics = annotation.observed() ? new CappedNames() : null;
        this.payload = arguments.stream().map(Argument::source).toList().indexOf(Source.PAYLOAD);
        for (int i = 0; i < arguments.size(); i++) {
            Assert.isTrue(
                    i == this.payload || validationGroups(method, i) == null, "only its payload can be validated");
        }
        this.validator = (this.payload >= 0) ? validator(validationGroups(method, this.payload), beans) : null;
    }

    /** Returns {@code null} unless the parameter, or a type that it holds, is {@code @Valid} or {@code @Validated}. */
    private static Class<?> @Nullable [] validationGroups(Method method, int index) {
        return Stream.concat(
                        Arrays.stream(
                                new AnnotatedMethod(method).getMethodParameters()[index].getParameterAnnotations()),
                        annotationsWithin(method.getAnnotatedParameterTypes()[index]))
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

    private static @Nullable PayloadValidator validator(Class<?> @Nullable [] groups, BeanFactory beans) {
        if (groups == null) {
            return null;
        }
        Assert.isTrue(
                ClassUtils.isPresent("jakarta.validation.Validator", ListenerOptions.class.getClassLoader()),
                PayloadValidator.NO_VALIDATOR);
        return new PayloadValidator(beans, groups);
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

    boolean hasKey() {
        return this.key != null;
    }

    /** Returns the listener's key, or else the sender of a message. */
    OrderedCalls.Keys keys(Topics topics) {
        ListenerExpression key = this.key;
        return new OrderedCalls.Keys() {
            @Override
            public boolean covers(String topic) {
                return topics.hears(topic) && (key != null || topic.equals(Topics.DIRECT) || topic.equals(Topics.CHAT));
            }

            @Override
            public @Nullable Object of(Delivery event, String topic) {
                return (key != null) ? key.value(event, topic, Object.class) : event.senderId();
            }
        };
    }

    /**
     * Returns a listener that passes on the events for which the condition holds. The others are not timed, and can only
     * be answers in its open conversations.
     */
    Listener listener(
            Topics topics, Listener.Handler handler, @Nullable OrderedCalls conversations, LaneRunner runner) {
        ListenerExpression condition = this.condition;
        BiConsumer<Delivery, String> answers = (conversations != null) ? conversations::offerAnswer : null;
        if (condition == null) {
            return new Listener(topics, this.order, handler, answers);
        }
        Listener.Starting guarded = new Listener.Starting() {
            @Override
            public void handle(Delivery delivery, String topic) {
                if (Boolean.TRUE.equals(condition.value(delivery, topic, Boolean.class))) {
                    runner.run(handler, delivery, topic);
                } else if (answers != null) {
                    answers.accept(delivery, topic);
                }
            }

            @Override
            public @Nullable Method method() {
                return handler.method();
            }
        };
        return new Listener(topics, this.order, guarded, answers);
    }

    void validate(@Nullable Object[] values) {
        if (this.validator != null) {
            this.validator.validate(values[this.payload]);
        }
    }
}
