package dev.asobi.spring.client;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.Presence;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.springframework.core.ParameterizedTypeReference;

/**
 * One player. It keeps its socket open, and returns by itself to where it was when the socket drops.
 *
 * <p>Safe for use from any thread. Socket calls never block: one made while the client is connecting waits for the
 * socket, up to {@code asobi.request-timeout}. Their futures fail with an {@link AsobiException}, and complete on a pool
 * of their own, so a listener may block on one. What the server would refuse for its size or shape is thrown in the
 * caller. Implemented by the library only.
 *
 * <p>Every pending future fails when its socket closes. Cancelling a future keeps its frame from being sent, if it
 * has not been sent yet. With {@code io.micrometer:context-propagation}, which Micrometer Tracing brings, the
 * caller's trace and anything else registered with that library reach the future's continuations, including those
 * on the {@link #lane()}.
 *
 * <h2>Limits</h2>
 *
 * <ul>
 *   <li>A call throws if its frame exceeds 65,536 bytes. It throws {@code invalid_payload}, and names the field,
 *       for NaN or infinity, which JSON cannot carry.
 *   <li>A client can have 1,024 unanswered requests and 1,024 {@code next} futures. One more fails with
 *       {@code too_many_requests}.
 *   <li>Up to 64 inputs, or 2 seconds of them, wait to be sent under {@code asobi.limits.frames}. Beyond that the
 *       oldest is dropped. Requests are sent before inputs.
 *   <li>Input without a socket, or outside a world or match, is dropped and never sent later.
 *   <li>A received frame with more than 100 levels of nesting is skipped, like any that cannot be read.
 * </ul>
 *
 * <p>The meter {@code asobi.frames.dropped} counts these drops, and the first of each kind is logged.
 *
 * <h2>Cookies</h2>
 *
 * <p>A client keeps up to 50 cookies in memory, which its sockets, sign-ins and HTTP calls share. A cookie lasts
 * until its {@code Max-Age} or {@code Expires}, and is sent within its {@code Path}. A load balancer may refuse a
 * cookie whose node has gone, so after a refusal the client keeps only the cookies that the refusal sets. A
 * refusal is a handshake that fails with any status but 429, or an HTTP call that gets 502, 503, 504, or an error
 * page that is not JSON and whose status is neither 404 nor 429.
 */
public interface AsobiClient extends AutoCloseable {

    /** {@return the name in logs and Actuator: {@code default}, a bot's {@code wolves-7}, or what the factory was given} */
    String name();

    /** {@return the name of its server under {@code asobi.servers}, or {@code default}} */
    String server();

    /**
     * {@return the player's id} A client without a socket signs in to learn it.
     *
     * @throws AsobiException with the code {@code not_signed_in} if it is not known yet
     */
    String playerId();

    /** {@return the state of the socket} */
    AsobiState state();

    /** {@return a snapshot of the client's readiness, place and lag} */
    AsobiStatus status();

    /**
     * Signs in and opens the socket, unless that is done or under way. A client without a socket only signs in.
     *
     * @return a future that completes once authenticated, and fails when the client gives up or is disconnected
     */
    CompletableFuture<Void> connect();

    /** Closes the socket and fails what waits on it. The next {@link #connect()} returns to the same place. */
    void disconnect();

    /** Disconnects for good. */
    @Override
    void close();

    /**
     * Sends any frame that the server answers.
     *
     * @param <T> the type of the reply's payload
     * @param type the frame's type
     * @param payload a record, bean or map
     * @param replyType the type of the reply's payload, or {@code Void}
     * @return the reply
     */
    <T> CompletableFuture<T> request(String type, Object payload, Class<T> replyType);

    /** Like {@link #request(String, Object, Class)}, for a generic type. */
    <T> CompletableFuture<T> request(String type, Object payload, ParameterizedTypeReference<T> replyType);

    /**
     * Sends any frame that the server does not answer.
     *
     * @param type the frame's type
     * @param payload a record, bean or map
     * @return {@code false} if it was dropped because there is no socket
     */
    boolean send(String type, Object payload);

    /** Like {@link #send(String, Object)}, with options. A frame skipped as a duplicate gives {@code false}. */
    boolean send(String type, Object payload, SendOptions options);

    /**
     * Calls an extension over the socket, where a slow method holds back every other frame. It is never sent twice.
     *
     * @param <T> the type of the result
     * @param method the method, such as {@code quests.claim}
     * @param params a record, bean or map
     * @param resultType the type of the result, or {@code Void}
     * @return the result, or an {@link AsobiRpcException}
     */
    <T> CompletableFuture<T> rpc(String method, Object params, Class<T> resultType);

    /** Like {@link #rpc(String, Object, Class)}, for a generic type. */
    <T> CompletableFuture<T> rpc(String method, Object params, ParameterizedTypeReference<T> resultType);

    /**
     * Listens on the client's lane, across reconnects.
     *
     * @param <T> the type of the payload
     * @param topic a frame type, an extension's event, a prefix such as {@code world.*}, or {@code *}
     * @param payloadType the type of the payload, or {@link AsobiFrame}
     * @param handler what to call
     * @return the way to stop listening
     */
    <T> Subscription on(String topic, Class<T> payloadType, Consumer<? super T> handler);

    /** Like {@link #on(String, Class, Consumer)}, for a generic type. */
    <T> Subscription on(String topic, ParameterizedTypeReference<T> payloadType, Consumer<? super T> handler);

    /**
     * Waits for the next event on a topic. Ask before doing what causes the event.
     *
     * @param <T> the type of the payload
     * @param topic as for {@link #on(String, Class, Consumer)}
     * @param payloadType the type of the payload, or {@link AsobiFrame}
     * @return a future that has no timeout of its own, and fails if the socket goes first
     */
    <T> CompletableFuture<T> next(String topic, Class<T> payloadType);

    /** Like {@link #next(String, Class)}, for a generic type. */
    <T> CompletableFuture<T> next(String topic, ParameterizedTypeReference<T> payloadType);

    /** Sets the player's status, now and on every later socket. */
    CompletableFuture<Presence> presence(String status);

    /**
     * {@return the executor on which this client's listeners and schedules run, one at a time}
     *
     * <p>The lane is full when it holds {@code asobi.lanes.capacity} events, or when they take
     * {@code asobi.lanes.max-size} of heap. Each event keeps the view of its moment, so the parts of old views that
     * have since changed count towards that size. All lanes also share {@code asobi.lanes.max-total-size}. A full lane
     * skips its oldest {@code world.tick}, {@code world.ack} and {@code match.state} events. With nothing left to
     * skip, it drops the new event and reports {@code lane_full}. At most 1,024 such reports wait at a time.
     */
    Executor lane();

    /**
     * Hands an event that was kept, as by an {@link AsobiErrorHandler.Detailed}, to this client's listeners again. All the
     * listeners of its topic get it, with the current view, including those that handled it before. Nothing is sent to the
     * server, and neither the view nor a call of {@code next} is affected. A listener that fails is reported to the error
     * handler as usual.
     *
     * @param type the frame's type
     * @param json the frame's payload, as JSON text
     * @return a future that completes once the listeners have been called, which may be before their routines and futures
     *     end. It fails with {@code invalid_payload}, {@code no_listener}, {@code lane_full}, {@code standby} or
     *     {@code closed} if none was.
     */
    CompletableFuture<Void> redeliver(String type, String json);

    /** {@return the calls for worlds} */
    AsobiWorld world();

    /** {@return the calls for matches and the matchmaker} */
    AsobiMatch match();

    /** {@return the calls for chat} */
    AsobiChat chat();

    /** {@return the calls that change the account} */
    AsobiAccount account();

    /** {@return the HTTP routes, as this player} */
    AsobiApi api();
}
