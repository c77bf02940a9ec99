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
 * Calls a bean's method for each event on a topic. The method runs on the client's
 * {@linkplain AsobiClient#lane() lane}. The bean may be proxied, lazy or package-private. You can also put this
 * annotation on one of your own. Each such annotation on a method makes a separate listener, so two that cover the
 * same topic call the method twice.
 *
 * <h2>Parameters</h2>
 *
 * <p>The method can take, in any order, the {@link AsobiClient}, the {@link WorldView} as it was when the event
 * arrived, the {@link AsobiFrame}, and one parameter of another type, which receives the payload. Mark that one
 * {@code @Nullable} if the payload can be null.
 *
 * <p>A payload binds to any type that Jackson can read, with the application's Jackson modules. {@code prey_id},
 * {@code preyId}, {@code PreyId} and {@code prey-id} all become {@code preyId}, and two of them in one object are
 * an error. Unknown fields are ignored, and a missing primitive gets its default. Lua does not tell an empty list
 * from an empty map, so either binds to both.
 *
 * <p>{@code @Valid}, or {@code @Validated} with groups, checks the payload once the {@link #condition()} holds, or
 * each element of a list or map. The method is not called with an invalid payload. Start-up fails if there is no
 * {@code Validator} bean.
 *
 * <h2>Order</h2>
 *
 * <p>The listeners of one event run by the {@code @Order} on the method, or else on its class, lowest first. Those
 * with no order come last, as do handlers that are added with {@link AsobiClient#on}.
 *
 * <h2>Work that finishes later</h2>
 *
 * <p>The method returns {@code void}, a {@code CompletionStage} or a reactive type such as {@code Mono}, to which
 * the starter subscribes, or is a suspending Kotlin function. The next event does not wait for such work. Its
 * value is ignored, and its failure goes to the error handler. Unless it is a suspending function, it runs on the
 * lane only if you send it there. When the application stops, lanes and unfinished work together get four fifths of
 * {@code spring.lifecycle.timeout-per-shutdown-phase} to finish.
 *
 * <p>Each listener can have {@code asobi.lanes.capacity} unfinished calls for each client. Beyond that, a tick,
 * ack or match state is skipped, and any other event is dropped and reported as {@code lane_full}. {@code @Async}
 * works as usual outside an {@link AsobiBot} class, and the failure of a {@code void} method then goes to Spring's
 * {@code AsyncUncaughtExceptionHandler}.
 *
 * <h2>Listeners that wait</h2>
 *
 * <p>A method that takes a {@link Routine} runs as a routine, even if the bot is not in play. Each call starts
 * when the one before has ended. The events that wait for it are limited by {@code asobi.lanes.capacity} and
 * {@code asobi.lanes.max-size}, counted for each listener. The routine is cancelled when the client leaves or
 * loses a world or match, even if it called {@code leave()} itself. The calls that were waiting for their turn
 * then run as far as their first wait. A listener of the departure itself, such as one of {@code match.finished},
 * is not cancelled by that departure.
 *
 * <h2>Conversations</h2>
 *
 * <p>For {@code dm.message} and {@code chat.message}, such a method has a conversation with each sender: one sender's
 * calls keep their order, and other senders' do not wait for them. A {@link #key()} gives the same for any topic. In a
 * conversation, {@link Routine#next} on one of the listener's topics takes the oldest event with the same sender or key,
 * even one that came before it was called or that fails the {@link #condition()}. That event starts no call of this
 * listener, and other listeners hear it as usual. A listener with a routine or a key never hears its client's own
 * {@code chat.message}.
 *
 * <p>Each listener can have {@code asobi.lanes.capacity} conversations open for each client. The events that wait in one
 * may take a sixteenth of {@code asobi.lanes.capacity} and of {@code asobi.lanes.max-size}. Further ones are dropped and
 * reported as {@code lane_full}.
 *
 * <p>A shutdown opens no conversation, and the open ones hear their answers until its time is up. Once another process
 * has taken the client over, the answers go there. A {@code next} with a timeout then gives nothing at once, and any
 * further wait for an answer cancels the routine.
 *
 * <h2>Retries</h2>
 *
 * <p>With {@code @EnableResilientMethods}, Spring's {@code @Retryable} repeats a method that returns {@code void} or a
 * reactive type, and only the last failure goes to the error handler. A {@code void} method holds its lane between
 * attempts, so later events stay in order. Those delays are in real time, even in a test in virtual time. A routine is
 * cancelled by an {@link Error}, so it needs {@code @Retryable(Exception.class)} or narrower. Start-up fails for any
 * other use.
 *
 * <h2>Kotlin</h2>
 *
 * <p>The payload goes to the parameter that has no default value, or to the first if every candidate has one. Any
 * other parameter keeps its default, and so does the payload's when the payload is null. Without
 * {@code kotlin-reflect}, default arguments are not seen, and a method that suspends or takes a value class fails
 * start-up. A method that suspends also fails start-up without {@code kotlinx-coroutines-core}. Without
 * {@code jackson-module-kotlin}, start-up logs a warning.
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
     *
     * <p>An extension's event has the {@code data} of its {@code module.event} frame as the payload. The server may
     * send a script's message as both {@code module.message} and {@code game.message}, and a listener of either hears
     * it once. The same goes for {@code module.error} and {@code game.error}. Only {@code *} hears duplicates and all
     * replies. {@code world.joined} and {@code match.joined} are topics because a client also joins by itself, as it
     * does after a reconnect.
     *
     * <p>A topic that is one typing mistake away from one of the protocol's gets a warning at start-up. It is still
     * listened to, since a game may really use that name.
     */
    String[] value();

    /**
     * {@return the fleet to hear, in place of the service's own client} The method is then called from many lanes at once.
     * Not for an {@link AsobiBot} class, which hears its own bot.
     */
    String fleet() default "";

    /**
     * {@return the name under {@code asobi.servers} of the server whose client or fleet is meant, or a placeholder}
     * {@code *} means every server that has such a client or fleet, and the method is then called from several lanes at
     * once. Not for an {@link AsobiBot} class.
     */
    String server() default "";

    /**
     * {@return a SpEL expression that must be true for the method to be called} It can use the parameters by name,
     * {@code #payload}, {@code #topic}, {@code #client}, {@code #view}, {@code #frame}, and beans as {@code @name}.
     *
     * <p>{@code #p0} is the first parameter. {@code #payload} is made of maps and lists, as in {@code #payload['kind']
     * == 'sale'}, so you can test it even when it would not bind to your type. Start-up fails if the expression does
     * not parse, or names an unknown variable or bean.
     */
    String condition() default "";

    /**
     * {@return a SpEL expression for the conversation that an event belongs to} Calls with equal keys run one after
     * another, and other calls do not wait for them. Null is a key like any other. The variables are those of
     * {@link #condition()}. The method must take a {@link Routine}, return a future or a reactive type, or suspend.
     */
    String key() default "";

    /**
     * {@return whether each call is an observation, and so a span of its own}
     *
     * <p>It is off by default because a world sends many ticks. The observation lasts until the listener's work is
     * done, and the calls that the listener makes are its children. Asobi's frames carry no trace, so each event
     * starts a new one.
     */
    boolean observed() default false;
}
