package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.BotInitializer;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.UnsatisfiedDependencyException;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.Nullness;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Makes an {@link AsobiBot} bean for each bot, with that bot's client, index and config among its constructor's arguments. */
final class BotClass implements BotInitializer {

    private final ConfigurableListableBeanFactory beans;

    private final String beanName;

    private final Constructor<?> constructor;

    private final List<MethodParameter> parameters;

    private final @Nullable MethodParameter index;

    private final List<BeanMethod> methods;

    BotClass(ConfigurableListableBeanFactory beans, String beanName, Class<?> type, List<BeanMethod> methods) {
        BeanDefinition definition = beans.getMergedBeanDefinition(beanName);
        Assert.isTrue(
                definition.isPrototype() && definition.getFactoryMethodName() == null,
                "it must be scanned or imported, with no scope of its own and no @Bean method");
        ReflectionUtils.doWithFields(type, BotClass::checkField);
        this.beans = beans;
        this.beanName = beanName;
        this.methods = methods;
        this.constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter((candidate) -> candidate.isAnnotationPresent(Autowired.class))
                .findFirst()
                .orElseGet(() -> BeanUtils.getResolvableConstructor(type));
        this.parameters = IntStream.range(0, this.constructor.getParameterCount())
                .mapToObj((i) -> new MethodParameter(this.constructor, i))
                .toList();
        List<MethodParameter> numbers = this.parameters.stream()
                .filter((parameter) -> isPlain(parameter, Integer.class))
                .toList();
        this.index = numbers.isEmpty() ? null : numbers.get(0);
        for (MethodParameter number : numbers) {
            Assert.isTrue(
                    number == this.index || (KotlinDetector.isKotlinType(type) && number.isOptional()),
                    () ->
                            "parameter %d of its constructor is a second int, and only the first gets the bot's index: mark it with @Value, or move it into an @AsobiBotConfig type"
                                    .formatted(number.getParameterIndex() + 1));
        }
    }

    private static void checkField(Field field) {
        Assert.isTrue(
                field.getType() != AsobiClient.class
                        || !field.isAnnotationPresent(Autowired.class)
                        || field.isAnnotationPresent(Qualifier.class),
                () -> "its field '%s' would get the service's client: take the bot's own in the constructor"
                        .formatted(field.getName()));
    }

    @Override
    public Runnable initialize(Bot bot) {
        @Nullable Object[] arguments = new Object[this.parameters.size()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = argument(this.parameters.get(i), bot);
        }
        Object instance = this.beans.getBean(this.beanName, arguments);
        bot.addInstance(instance);
        Supplier<Object> bean = () -> instance;
        for (BeanMethod method : this.methods) {
            ListenerProcessor.check(method.method, () -> method.invocableOn(instance.getClass()));
            method.attach(bot.client(), bot, bean);
        }
        // The proxy, if there is one, has none of the fields that a private callback uses.
        Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(instance), instance);
        return () -> this.beans.destroyBean(this.beanName, target);
    }

    private static boolean isPlain(MethodParameter parameter, Class<?> type) {
        return !parameter.hasParameterAnnotations()
                && ClassUtils.resolvePrimitiveIfNecessary(parameter.getParameterType()) == type;
    }

    private @Nullable Object argument(MethodParameter parameter, Bot bot) {
        if (parameter.hasParameterAnnotation(AsobiBotConfig.class)) {
            return bot.config(
                    parameter.getGenericParameterType(), Nullness.forMethodParameter(parameter) == Nullness.NULLABLE);
        }
        if (isPlain(parameter, AsobiClient.class)) {
            return bot.client();
        }
        if (isPlain(parameter, Integer.class)) {
            // Spring gives a Kotlin parameter its default in place of a null.
            return (parameter == this.index) ? bot.index() : null;
        }
        try {
            return this.beans.resolveDependency(new DependencyDescriptor(parameter, true), this.beanName, null, null);
        } catch (BeansException ex) {
            throw new UnsatisfiedDependencyException(null, this.beanName, new InjectionPoint(parameter), ex);
        }
    }
}
