package dev.asobi.spring.extension.internal;

import dev.asobi.spring.http.internal.wire.Names;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.support.internal.kotlin.KotlinFunction;
import dev.asobi.spring.support.internal.kotlin.KotlinSupport;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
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

/** What one interface method sends and gives back. Creating it checks that the method can work. */
public final class CallShape {

    private static final Pattern NAME = Pattern.compile("[\\w.-]+");

    private final String name;

    private final CallParameters parameters;

    private final boolean suspends;

    private final boolean async;

    private final Type resultType;

    /** Inspects a method of an interface; an empty {@code declaredName} means the method's own. */
    public CallShape(Class<?> owner, Method method, String declaredName) {
        KotlinFunction kotlin = KotlinSupport.functionOf(method);
        String ownName = (kotlin != null) ? kotlin.name() : method.getName();
        this.name = requireName(declaredName.isEmpty() ? Names.snakeCase(ownName) : declaredName);
        this.parameters = new CallParameters(owner, method, kotlin);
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
                nothing || (CallParameters.isObject(bound) && !Future.class.isAssignableFrom(bound)),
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

    public boolean hasNamedParameters() {
        return this.parameters.areNamed();
    }

    /** Returns the result's type, which is {@code Void} if there is none. */
    public Type resultType() {
        return this.resultType;
    }

    public Object params(@Nullable Object[] arguments) {
        return this.parameters.of(arguments);
    }

    public @Nullable Object result(GameData result) {
        return (this.resultType == Void.class)
                ? null
                : result.as(ParameterizedTypeReference.<Object>forType(this.resultType));
    }
}
