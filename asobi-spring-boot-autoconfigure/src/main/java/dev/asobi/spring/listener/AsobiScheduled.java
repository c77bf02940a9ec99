package dev.asobi.spring.listener;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Calls a bean's method at a fixed rate, on the client's lane, while the client is connected and is where it
 * should be, even if the server's acks are late. A quiet world sends no ticks, so a bot needs a clock of its own.
 *
 * <p>The calls for a fleet's bots are spread evenly over the period. A call is skipped if the previous one, or the
 * work that it returned, has not finished. The method may take the {@link AsobiClient} and the {@link WorldView}.
 * Return types, a {@link Routine} parameter and use on your own annotations work as for an {@link AsobiListener}.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective
public @interface AsobiScheduled {

    /** {@return the period, such as {@code 100ms}, {@code 2s} or a placeholder} */
    String value();

    /** {@return the fleet for each of whose bots to run, in place of the service's own client} Not for an {@link AsobiBot} class. */
    String fleet() default "";

    /** {@return the name under {@code asobi.servers} of the server whose client or fleet is meant, or a placeholder} Not for an {@link AsobiBot} class. */
    String server() default "";
}
