package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.ManagedClient;
import dev.asobi.spring.fleet.internal.BotOutfitter;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.routine.Locomotion;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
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
import org.springframework.core.MethodParameter;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Makes an {@link AsobiBot} bean for each bot, with that bot's client and index among its constructor's arguments. */
final class BotClass implements BotOutfitter {

    private final ConfigurableListableBeanFactory beans;

    private final String beanName;

    private final Constructor<?> constructor;

    private final List<AnnotatedMethod> methods;

    private final Supplier<Locomotion> locomotion;

    BotClass(
            ConfigurableListableBeanFactory beans,
            String beanName,
            Class<?> type,
            List<AnnotatedMethod> methods,
            Supplier<Locomotion> locomotion) {
        BeanDefinition definition = beans.getMergedBeanDefinition(beanName);
        Assert.isTrue(
                definition.isPrototype() && definition.getFactoryMethodName() == null,
                "it must be scanned or imported, with no scope of its own and no @Bean method");
        ReflectionUtils.doWithFields(type, BotClass::checkField);
        this.beans = beans;
        this.beanName = beanName;
        this.methods = methods;
        this.locomotion = locomotion;
        this.constructor = Arrays.stream(type.getDeclaredConstructors())
                .filter((candidate) -> candidate.isAnnotationPresent(Autowired.class))
                .findFirst()
                .orElseGet(() -> BeanUtils.getResolvableConstructor(type));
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
    public Runnable equip(ManagedClient bot, int index) {
        @Nullable Object[] arguments = new Object[this.constructor.getParameterCount()];
        for (int i = 0; i < arguments.length; i++) {
            arguments[i] = argument(new MethodParameter(this.constructor, i), bot, index);
        }
        Object instance = this.beans.getBean(this.beanName, arguments);
        Supplier<Object> bean = () -> instance;
        for (AnnotatedMethod method : this.methods) {
            ListenerProcessor.checking(method.method(), () -> method.invocableOn(instance.getClass()));
            method.attach(bot, index, bean, this.locomotion);
        }
        // The proxy, if there is one, has none of the fields that a private callback uses.
        Object target = Objects.requireNonNullElse(AopProxyUtils.getSingletonTarget(instance), instance);
        return () -> this.beans.destroyBean(this.beanName, target);
    }

    private @Nullable Object argument(MethodParameter parameter, ManagedClient bot, int index) {
        if (!parameter.hasParameterAnnotations()) {
            Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(parameter.getParameterType());
            if (type == AsobiClient.class) {
                return bot;
            }
            if (type == Integer.class) {
                return index;
            }
        }
        try {
            return this.beans.resolveDependency(new DependencyDescriptor(parameter, true), this.beanName, null, null);
        } catch (BeansException ex) {
            throw new UnsatisfiedDependencyException(null, this.beanName, new InjectionPoint(parameter), ex);
        }
    }
}
