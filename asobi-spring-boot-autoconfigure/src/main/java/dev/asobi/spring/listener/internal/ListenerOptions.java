package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Listener;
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

/** What a listener asks for besides its topics: a place in the order, a condition, validation and an observation. */
final class ListenerOptions {

    private final String name;

    private final int order;

    private final @Nullable ListenerCondition condition;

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
        this.condition = condition.isBlank() ? null : new ListenerCondition(condition, method, arguments, beans);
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

    int order() {
        return this.order;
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

    Listener.Handler conditional(Listener.Handler handler, DefaultAsobiClient client) {
        return (this.condition != null) ? this.condition.guard(handler, client.runner()) : handler;
    }

    void validate(@Nullable Object[] values) {
        if (this.validator != null) {
            this.validator.validate(values[this.payload]);
        }
    }
}
