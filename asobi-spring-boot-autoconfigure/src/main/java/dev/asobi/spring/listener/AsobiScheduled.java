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
 * Calls a bean's method at a fixed rate, on the client's lane, while the client is in its place. A quiet world sends no ticks,
 * so a bot needs a clock of its own.
 *
 * <p>A fleet's bots are spread evenly over the period. A beat that finds the last one unfinished is skipped. The method
 * returns what an {@link AsobiListener} may, and may take the {@link AsobiClient} and the {@link WorldView}. One that also takes a
 * {@link Routine} runs as one, until the client leaves its place.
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
}
