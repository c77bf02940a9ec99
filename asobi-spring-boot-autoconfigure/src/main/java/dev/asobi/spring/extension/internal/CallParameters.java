package dev.asobi.spring.extension.internal;

import dev.asobi.spring.extension.AsobiParam;
import dev.asobi.spring.http.internal.wire.Names;
import dev.asobi.spring.support.internal.kotlin.KotlinFunction;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** How one interface method's arguments become a call's parameters. */
final class CallParameters {

    /** Null when the only argument is itself the parameters. */
    private final @Nullable List<String> names;

    /** For each argument that is a boxed Kotlin value class, what takes its value out. */
    private final @Nullable Method[] unboxers;

    CallParameters(Class<?> owner, Method method, @Nullable KotlinFunction kotlin) {
        this.unboxers = new Method[KotlinSupport.parameterCount(method)];
        boolean oneObject = this.unboxers.length == 1;
        for (int i = 0; i < this.unboxers.length; i++) {
            if (kotlin != null) {
                kotlin.checkWritable(i);
                this.unboxers[i] = kotlin.unboxer(i);
            }
            Method unboxer = this.unboxers[i];
            ResolvableType type = (unboxer != null)
                    ? ResolvableType.forMethodReturnType(unboxer)
                    : ResolvableType.forMethodParameter(method, i, owner);
            KotlinSupport.checkJson(method, type.getType());
            oneObject &= isObject(type.toClass()) && !method.getParameters()[i].isAnnotationPresent(AsobiParam.class);
        }
        this.names = oneObject ? null : names(method, kotlin);
    }

    /** Returns whether a type's values can be JSON objects. */
    static boolean isObject(Class<?> type) {
        return !(ClassUtils.isSimpleValueType(type)
                || type.isArray()
                || Collection.class.isAssignableFrom(type)
                || type == Optional.class
                || type == Duration.class);
    }

    private static List<String> names(Method method, @Nullable KotlinFunction kotlin) {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < KotlinSupport.parameterCount(method); i++) {
            String name = name(method.getParameters()[i], (kotlin != null) ? kotlin.parameterName(i) : null);
            Assert.isTrue(!name.isEmpty(), "an @AsobiParam is empty");
            Assert.isTrue(!names.contains(name), () -> "two parameters are named '" + name + "'");
            names.add(name);
        }
        return names;
    }

    private static String name(Parameter parameter, @Nullable String inKotlin) {
        AsobiParam declared = parameter.getAnnotation(AsobiParam.class);
        if (declared != null) {
            return declared.value();
        }
        Assert.isTrue(
                inKotlin != null || parameter.isNamePresent(),
                "its parameter names were not compiled in: compile with -parameters, or use @AsobiParam");
        return Names.snakeCase((inKotlin != null) ? inKotlin : parameter.getName());
    }

    boolean areNamed() {
        return this.names != null;
    }

    Object of(@Nullable Object[] arguments) {
        if (this.names == null) {
            Object only = value(arguments, 0);
            return (only != null) ? only : Map.of();
        }
        Map<String, Object> params = new LinkedHashMap<>();
        for (int i = 0; i < this.names.size(); i++) {
            Object value = value(arguments, i);
            if (value != null) {
                params.put(this.names.get(i), value);
            }
        }
        return params;
    }

    private @Nullable Object value(@Nullable Object[] arguments, int index) {
        Method unboxer = this.unboxers[index];
        Object argument = arguments[index];
        return (unboxer != null && argument != null) ? ReflectionUtils.invokeMethod(unboxer, argument) : argument;
    }
}
