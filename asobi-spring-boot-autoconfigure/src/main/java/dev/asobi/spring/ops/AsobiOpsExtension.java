package dev.asobi.spring.ops;

import dev.asobi.spring.extension.AsobiExtension;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface whose methods run a server extension's operator actions.
 *
 * <p>A method is a POST to the action of the same name in snake_case, unless {@link AsobiAction} says otherwise. Its
 * parameters are those of an {@link AsobiExtension} method. It blocks, and returns the result or {@code void}.
 *
 * <p>A GET sends its parameters in the query, so the extension receives them as strings. If the extension does not
 * declare the action with that HTTP method, the server answers {@code forbidden}, just as it does for a wrong secret.
 *
 * @see AsobiOps#extension(Class)
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface AsobiOpsExtension {

    /** {@return the extension's name} */
    String value();

    /** {@return the name under {@code asobi.servers} of the server that the interface's bean calls, or a placeholder} */
    String server() default "";
}
