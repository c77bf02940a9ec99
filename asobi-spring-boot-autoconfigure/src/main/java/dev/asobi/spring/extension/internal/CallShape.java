package dev.asobi.spring.extension.internal;

import dev.asobi.spring.extension.AsobiParam;
import dev.asobi.spring.http.internal.wire.Names;
import dev.asobi.spring.protocol.GameData;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** What one interface method sends and gives back. Creating it checks that the method can work. */
public final class CallShape {

    private static final Pattern NAME = Pattern.compile("[\\w.-]+");

    private final String name;

    /** Null when the only argument is itself the parameters. */
    private final @Nullable List<String> parameterNames;

    private final boolean async;

    private final Type resultType;

    /** Inspects a method of an interface; an empty {@code declaredName} means the method's own. */
    public CallShape(Class<?> owner, Method method, String declaredName) {
        this.name = requireName(declaredName.isEmpty() ? Names.snakeCase(method.getName()) : declaredName);
        this.parameterNames = takesOneObject(owner, method) ? null : parameterNames(method);
        Type returned = GenericTypeResolver.resolveType(method.getGenericReturnType(), owner);
        Class<?> raw = ResolvableType.forType(returned).toClass();
        this.async = raw != Object.class && raw.isAssignableFrom(CompletableFuture.class);
        Type result = this.async ? ResolvableType.forType(returned).getGeneric().getType() : returned;
        Class<?> bound = ResolvableType.forType(result).toClass();
        Assert.isTrue(
                method.getTypeParameters().length == 0,
                "it has a type parameter, so there is no type to bind the result to");
        Assert.isTrue(!this.async || returned instanceof ParameterizedType, "its future does not say what it holds");
        Assert.isTrue(
                ClassUtils.isVoidType(bound) || (isObject(bound) && !Future.class.isAssignableFrom(bound)),
                () -> "an extension's result is always a JSON object, which cannot be a " + bound.getSimpleName()
                        + ": return a record with the field that you want");
        this.resultType = ClassUtils.isVoidType(bound) ? Void.class : result;
    }

    /** Checks the name of an extension, a method or an action. */
    public static String requireName(String name) {
        Assert.isTrue(
                NAME.matcher(name).matches(),
                () -> "the name '" + name + "' must be letters, digits, '_', '-' and '.'");
        return name;
    }

    private static boolean takesOneObject(Class<?> owner, Method method) {
        return method.getParameterCount() == 1
                && !method.getParameters()[0].isAnnotationPresent(AsobiParam.class)
                && isObject(ResolvableType.forMethodParameter(method, 0, owner).toClass());
    }

    /** Returns whether a type's values can be JSON objects. */
    private static boolean isObject(Class<?> type) {
        return !(ClassUtils.isSimpleValueType(type)
                || type.isArray()
                || Collection.class.isAssignableFrom(type)
                || type == Optional.class
                || type == Duration.class);
    }

    private static List<String> parameterNames(Method method) {
        List<String> names = new ArrayList<>();
        for (Parameter parameter : method.getParameters()) {
            AsobiParam declared = parameter.getAnnotation(AsobiParam.class);
            Assert.isTrue(
                    declared != null || parameter.isNamePresent(),
                    "its parameter names were not compiled in: compile with -parameters, or use @AsobiParam");
            String name = (declared != null) ? declared.value() : Names.snakeCase(parameter.getName());
            Assert.isTrue(!name.isEmpty(), "an @AsobiParam is empty");
            Assert.isTrue(!names.contains(name), () -> "two parameters are named '" + name + "'");
            names.add(name);
        }
        return names;
    }

    public String name() {
        return this.name;
    }

    public boolean isAsync() {
        return this.async;
    }

    public boolean hasNamedParameters() {
        return this.parameterNames != null;
    }

    /** Returns the result's type, which is {@code Void} if there is none. */
    public Type resultType() {
        return this.resultType;
    }

    public Object params(@Nullable Object[] arguments) {
        if (this.parameterNames == null) {
            Object only = arguments[0];
            return (only != null) ? only : Map.of();
        }
        Map<String, Object> params = new LinkedHashMap<>();
        for (int i = 0; i < arguments.length; i++) {
            Object argument = arguments[i];
            if (argument != null) {
                params.put(this.parameterNames.get(i), argument);
            }
        }
        return params;
    }

    public @Nullable Object result(GameData result) {
        return (this.resultType == Void.class)
                ? null
                : result.as(ParameterizedTypeReference.<Object>forType(this.resultType));
    }
}
