package dev.asobi.spring.support.internal.kotlin;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kotlin.coroutines.Continuation;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.KType;
import kotlin.reflect.full.KCallables;
import kotlin.reflect.jvm.KCallablesJvm;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;

/**
 * What Kotlin declares of a method and the JVM does not show. Parameters are numbered as the JVM has them. Get one from
 * {@link KotlinSupport}.
 */
public final class KotlinFunction {

    private final KFunction<?> function;

    private final Class<?>[] jvmTypes;

    /** The instance comes first. */
    private final List<KParameter> parameters;

    private KotlinFunction(Method method, KFunction<?> function) {
        this.function = function;
        this.jvmTypes = method.getParameterTypes();
        this.parameters = function.getParameters();
    }

    static @Nullable KotlinFunction of(Method method) {
        KFunction<?> function = ReflectJvmMapping.getKotlinFunction(method);
        return (function != null) ? new KotlinFunction(method, function) : null;
    }

    public String name() {
        return this.function.getName();
    }

    public boolean hasBody() {
        return !this.function.isAbstract();
    }

    public boolean returnsValueClass() {
        return valueClassOf(this.function.getReturnType()) != null;
    }

    /** Returns a parameter's name, or {@code null} for a receiver. */
    public @Nullable String parameterName(int index) {
        return parameter(index).getName();
    }

    public boolean hasDefault(int index) {
        return parameter(index).isOptional();
    }

    /** Fails for a parameter such as a {@code Duration} or a {@code UInt}, whose bits mean something else to the JVM. */
    public void checkWritable(int index) {
        Class<?> valueClass = valueClassOf(parameter(index).getType());
        if (valueClass != null) {
            Assert.isTrue(
                    !valueClass.getName().startsWith("kotlin."),
                    () -> "a " + valueClass.getName() + " has no JSON form: use a plain number or a string");
        }
    }

    /** Returns what takes the value out of a value class that the JVM passes boxed, and otherwise {@code null}. */
    public @Nullable Method unboxer(int index) {
        Class<?> valueClass = valueClassOf(parameter(index).getType());
        return (valueClass != null && valueClass == this.jvmTypes[index]) ? method(valueClass, "unbox-impl") : null;
    }

    /**
     * Calls the function with the default value of each parameter that has one and whose argument is null.
     *
     * @param arguments as the JVM takes them, so with the continuation of a suspending function
     */
    @SuppressWarnings("unchecked")
    public @Nullable Object callWithDefaults(Object instance, @Nullable Object[] arguments) throws Throwable {
        Map<KParameter, @Nullable Object> given = new HashMap<>();
        given.put(this.parameters.get(0), instance);
        for (int i = 0; i < this.parameters.size() - 1; i++) {
            if (arguments[i] != null || !hasDefault(i)) {
                given.put(parameter(i), boxed(i, arguments[i]));
            }
        }
        KCallablesJvm.setAccessible(this.function, true);
        try {
            return this.function.isSuspend()
                    ? KCallables.callSuspendBy(
                            this.function, given, (Continuation<Object>) arguments[arguments.length - 1])
                    : this.function.callBy(given);
        } catch (Exception ex) {
            throw (ex instanceof InvocationTargetException wrapper) ? wrapper.getTargetException() : ex;
        }
    }

    private @Nullable Object boxed(int index, @Nullable Object argument) {
        Class<?> valueClass = valueClassOf(parameter(index).getType());
        return (valueClass == null || argument == null || valueClass.isInstance(argument))
                ? argument
                : ReflectionUtils.invokeMethod(method(valueClass, "box-impl"), null, argument);
    }

    private KParameter parameter(int index) {
        return this.parameters.get(index + 1);
    }

    private static @Nullable Class<?> valueClassOf(KType type) {
        return (type.getClassifier() instanceof KClass<?> declared && declared.isValue())
                ? JvmClassMappingKt.getJavaClass(declared)
                : null;
    }

    private static Method method(Class<?> valueClass, String name) {
        Method method = requireNonNull(ReflectionUtils.findMethod(valueClass, name, (Class<?>[]) null));
        ReflectionUtils.makeAccessible(method);
        return method;
    }
}
