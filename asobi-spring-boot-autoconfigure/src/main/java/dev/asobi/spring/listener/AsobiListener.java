package dev.asobi.spring.listener;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.aot.hint.annotation.Reflective;

/**
 * Calls a bean's method, on the client's lane, for each event on a topic.
 *
 * <p>The method takes, in any order, any of the {@link AsobiClient}, the {@link WorldView} as of
 * the event, the {@link AsobiFrame}, and one parameter of another type, to which the payload is bound. That one may be
 * {@code @Valid}. The listeners of an event run by their {@code @Order}.
 *
 * <p>It returns {@code void}, a {@code CompletionStage} or a reactive type such as {@code Mono}, or is a suspending Kotlin
 * function. The next event does not wait for such work, and its failure goes to the error handler.
 *
 * <p>A method that also takes a {@link Routine} runs as one, until the client leaves its place. Each of its calls starts
 * when the one before has ended.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Reflective(ListenerHints.class)
public @interface AsobiListener {

    /**
     * {@return the topics} Each is a frame type, an extension's event, {@code entity.appeared}, {@code entity.changed},
     * {@code entity.gone}, {@code self.spawned}, {@code self.gone}, {@code client.state}, a prefix such as
     * {@code world.*}, or {@code *} for every frame.
     * Placeholders are resolved, and may give a comma-separated list.
     */
    String[] value();

    /**
     * {@return the fleet to hear, in place of the service's own client} The method is then called from many lanes at once.
     * Not for an {@link AsobiBot} class, which hears its own bot.
     */
    String fleet() default "";

    /**
     * {@return a SpEL expression that must be true for the method to be called} It can use the parameters by name,
     * {@code #payload}, {@code #topic}, {@code #client}, {@code #view}, {@code #frame}, and beans as {@code @name}.
     */
    String condition() default "";

    /** {@return whether each call is an observation, and so a span of its own} */
    boolean observed() default false;
}
