package dev.asobi.spring.support.internal.kotlin;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ResolvableType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** The way in to what needs Kotlin's libraries. It is safe to call without them. */
public final class KotlinSupport {

    /** What the compiler adds to the name of a function that takes or returns a value class. */
    private static final Pattern MANGLED = Pattern.compile("[^-]+-[\\w-]{7}");

    private static final Log logger = LogFactory.getLog(KotlinSupport.class);

    private KotlinSupport() {}

    /** Returns a method as Kotlin declares it, or {@code null} for one that is to be read as Java. */
    public static @Nullable KotlinFunction functionOf(Method method) {
        if (!KotlinDetector.isKotlinType(method.getDeclaringClass())) {
            return null;
        }
        boolean suspends = KotlinDetector.isSuspendingFunction(method);
        Assert.isTrue(
                !suspends || isPresent("kotlinx.coroutines.Job"),
                "it suspends, which needs org.jetbrains.kotlinx:kotlinx-coroutines-core");
        if (KotlinDetector.isKotlinReflectPresent()) {
            return KotlinFunction.of(method);
        }
        Assert.isTrue(
                !suspends && !MANGLED.matcher(method.getName()).matches(),
                "it suspends or uses a value class, which needs org.jetbrains.kotlin:kotlin-reflect");
        return null;
    }

    /** Returns how many parameters a method declares, which leaves out a suspending function's continuation. */
    public static int parameterCount(Method method) {
        return method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
    }

    /** Warns if a method reads or writes a Kotlin class as JSON, and Jackson would take it for a Java one. */
    public static void checkJson(Method method, Type type) {
        if (holdsKotlinClass(ResolvableType.forType(type)) && !isPresent("tools.jackson.module.kotlin.KotlinModule")) {
            logger.warn(
                    "%s uses %s as JSON, whose default values and value classes need tools.jackson.module:jackson-module-kotlin"
                            .formatted(ClassUtils.getQualifiedMethodName(method), type.getTypeName()));
        }
    }

    private static boolean holdsKotlinClass(ResolvableType type) {
        return (KotlinDetector.isKotlinType(type.toClass()) && !type.toClass().isEnum())
                || Arrays.stream(type.resolveGenerics(Object.class)).anyMatch(KotlinDetector::isKotlinType);
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, KotlinSupport.class.getClassLoader());
    }
}
