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
 * Runs a bean's method as a {@link Routine} each time that the client comes into play, which means that its
 * entity has spawned or its match has started. The method returns {@code void}, and may take the {@link Routine},
 * the {@link AsobiClient} and an {@link AsobiBotConfig}.
 *
 * <p>The routine is cancelled when the entity disappears, the world or match ends, the client leaves or its
 * connection drops. If a match starts while the client is also in a world, the routine starts again for the match,
 * and once more for the world afterwards. When the fleet removes the bot or the application stops, it is cancelled
 * before the bot's destroy callbacks run and its socket closes.
 *
 * <p>A routine that returns is over until the client next comes into play. One that throws is reported to the
 * error handler under the topic {@code routine}, and starts again after about a second. The delay doubles with
 * each failure, up to 30 seconds, and is reset by a run that lasts a minute.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective(ListenerHints.class)
public @interface AsobiRoutine {

    /** {@return the fleet for each of whose bots to run, in place of the service's own client} Not for an {@link AsobiBot} class. */
    String fleet() default "";

    /** {@return the name under {@code asobi.servers} of the server whose client or fleet is meant, or a placeholder} Not for an {@link AsobiBot} class. */
    String server() default "";
}
