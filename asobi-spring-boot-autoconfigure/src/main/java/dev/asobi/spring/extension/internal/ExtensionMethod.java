package dev.asobi.spring.extension.internal;

import dev.asobi.spring.extension.AsobiParam;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.internal.KeyStyle;
import dev.asobi.spring.support.internal.kotlin.KotlinFunction;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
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
import org.springframework.core.KotlinDetector;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** What one interface method sends and gives back. Creating it checks that the method can work. */
public final class ExtensionMethod {

    private static final Pattern NAME = Pattern.compile("[\\w.-]+");

    private final String name;

    /** The parameters' names on the wire, or null when the only argument is itself the parameters. */
    private final @Nullable List<String> names;

    /** For each argument that is a boxed Kotlin value class, what takes its value out. */
    private final @Nullable Method[] unboxers;

    private final boolean suspends;

    private final boolean async;

    private final Type resultType;

    /** Inspects a method of an interface; an empty {@code declaredName} means the method's own. */
    public ExtensionMethod(Class<?> owner, Method method, String declaredName) {
        KotlinFunction kotlin = KotlinSupport.functionOf(method);
        String ownName = (kotlin != null) ? kotlin.name() : method.getName();
        this.name = requireName(declaredName.isEmpty() ? KeyStyle.snakeCase(ownName) : declaredName);
        this.unboxers = new Method[KotlinSupport.parameterCount(method)];
        this.names = inspectParameters(owner, method, kotlin) ? null : names(method, kotlin);
        this.suspends = KotlinDetector.isSuspendingFunction(method);
        if (kotlin != null) {
            Assert.isTrue(!kotlin.hasBody(), "its body was not compiled as a default method: use -jvm-default=enable");
            Assert.isTrue(
                    !this.suspends || !kotlin.returnsValueClass(),
                    "its result cannot be a value class: return a class with the field that you want");
        }
        Type returned = GenericTypeResolver.resolveType(declaredResult(method), owner);
        Class<?> raw = ResolvableType.forType(returned).toClass();
        boolean future = !this.suspends && raw != Object.class && raw.isAssignableFrom(CompletableFuture.class);
        this.async = future || this.suspends;
        Type result = future ? ResolvableType.forType(returned).getGeneric().getType() : returned;
        Class<?> bound = ResolvableType.forType(result).toClass();
        boolean nothing = ClassUtils.isVoidType(bound) || bound.getName().equals("kotlin.Unit");
        Assert.isTrue(
                method.getTypeParameters().length == 0,
                "it has a type parameter, so there is no type to bind the result to");
        Assert.isTrue(!future || returned instanceof ParameterizedType, "its future does not say what it holds");
        Assert.isTrue(
                ReactiveAdapterRegistry.getSharedInstance().getAdapter(bound) == null,
                () -> "it cannot return a " + bound.getSimpleName()
                        + ": return the result, or a CompletableFuture of it");
        Assert.isTrue(
                nothing || (isObject(bound) && !Future.class.isAssignableFrom(bound)),
                () -> "an extension's result is always a JSON object, which cannot be a " + bound.getSimpleName()
                        + ": return a record with the field that you want");
        this.resultType = nothing ? Void.class : result;
        KotlinSupport.checkJson(method, this.resultType);
    }

    /** A suspending function gives its result to its last parameter, a {@code Continuation<? super T>}. */
    private static Type declaredResult(Method method) {
        if (!KotlinDetector.isSuspendingFunction(method)) {
            return method.getGenericReturnType();
        }
        Type continuation = method.getGenericParameterTypes()[method.getParameterCount() - 1];
        Type result = ((ParameterizedType) continuation).getActualTypeArguments()[0];
        return (result instanceof WildcardType wildcard) ? wildcard.getLowerBounds()[0] : result;
    }

    /** Checks the name of an extension, a method or an action. */
    public static String requireName(String name) {
        Assert.isTrue(
                NAME.matcher(name).matches(),
                () -> "the name '" + name + "' must be letters, digits, '_', '-' and '.'");
        return name;
    }

    public String name() {
        return this.name;
    }

    boolean suspends() {
        return this.suspends;
    }

    /** Returns whether the method returns a future or suspends. */
    public boolean isAsync() {
        return this.async;
    }

    /** Returns the result's type, which is {@code Void} if there is none. */
    public Type resultType() {
        return this.resultType;
    }

    public @Nullable Object result(GameData result) {
        return (this.resultType == Void.class)
                ? null
                : result.as(ParameterizedTypeReference.<Object>forType(this.resultType));
    }

    /** Checks the parameters and finds their unboxers. Returns whether the only argument is itself the parameters. */
    private boolean inspectParameters(Class<?> owner, Method method, @Nullable KotlinFunction kotlin) {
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
        return oneObject;
    }

    /** Returns whether a type's values can be JSON objects. */
    private static boolean isObject(Class<?> type) {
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
        return KeyStyle.snakeCase((inKotlin != null) ? inKotlin : parameter.getName());
    }

    public boolean hasNamedParameters() {
        return this.names != null;
    }

    /** Returns the call's parameters for the method's arguments. Null arguments are left out. */
    public Object params(@Nullable Object[] arguments) {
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
