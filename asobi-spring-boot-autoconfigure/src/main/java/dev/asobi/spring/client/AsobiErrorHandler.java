package dev.asobi.spring.client;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiFrame;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * A bean that is told when a listener, schedule or routine throws, a payload does not bind, a full lane drops an event, or a shutdown runs out of time for one.
 *
 * <p>Without such a bean, each kind of failure is logged at most once a minute.
 */
@FunctionalInterface
public interface AsobiErrorHandler {

    /**
     * Handles a failure, possibly for many clients at once.
     *
     * @param client whose listener it was
     * @param topic the event's topic, {@code scheduled} or {@code routine}
     * @param failure what was thrown, or an {@link AsobiException} with the code {@code payload_mismatch},
     *     {@code constraint_violation}, {@code lane_full}, {@code too_many_routines} or {@code shutdown}
     */
    void handle(AsobiClient client, String topic, Throwable failure);

    /** A handler that is also told the frame and the method, so that it can keep an event that failed. */
    @FunctionalInterface
    interface Detailed extends AsobiErrorHandler {

        /**
         * Handles a failure, possibly for many clients at once.
         *
         * @param failure all that is known of it
         */
        void handle(Failure failure);

        @Override
        default void handle(AsobiClient client, String topic, Throwable failure) {
            handle(new Failure(client, topic, failure, null, null));
        }
    }

    /**
     * What failed, and on which event.
     *
     * <p>A schedule has no frame. Nor has a {@code lane_full} report, once the reports that wait for the handler hold
     * 4 MB of frames. There is no method for a handler that was added with {@link AsobiClient#on}, or for an event
     * that never left the lane's queue.
     *
     * @param client whose listener it was
     * @param topic the event's topic, {@code scheduled} or {@code routine}
     * @param cause what was thrown, or what the method's result failed with
     * @param frame the event, or {@code null} if there was none, or if too many dropped ones already wait to be reported
     * @param method the annotated method, or {@code null} if the failure belongs to none
     */
    record Failure(
            AsobiClient client,
            String topic,
            Throwable cause,
            @Nullable AsobiFrame frame,
            @Nullable Method method) {}
}
