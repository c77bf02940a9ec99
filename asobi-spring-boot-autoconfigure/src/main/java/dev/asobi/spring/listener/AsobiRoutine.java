package dev.asobi.spring.listener;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.routine.Routine;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Runs a bean's method as a {@link Routine} each time that the client comes into play: its entity has spawned, or its
 * match has started. The routine is cancelled when that ends. One that fails starts again after a delay, and one that
 * returns does not until the next time.
 *
 * <p>The method returns {@code void} and may take the {@link Routine} and the {@link AsobiClient}.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective(ListenerHints.class)
public @interface AsobiRoutine {

    /** {@return the fleet for each of whose bots to run, in place of the service's own client} Not for an {@link AsobiBot} class. */
    String fleet() default "";
}
