package dev.asobi.spring.client.internal.dispatch;

import java.lang.reflect.Method;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;

/** A handler and the topics that it hears, on one client. */
public final class Listener {

    final Topics topics;

    final Handler handler;

    final int order;

    /** Offers an event and its topic to the open conversations, which still hear it when the listener takes no new ones. */
    final @Nullable BiConsumer<Delivery, String> answers;

    volatile boolean removed;

    public Listener(Topics topics, Handler handler) {
        this(topics, Ordered.LOWEST_PRECEDENCE, handler, null);
    }

    public Listener(Topics topics, int order, Handler handler, @Nullable BiConsumer<Delivery, String> answers) {
        this.answers = answers;
        this.topics = topics;
        this.order = order;
        this.handler = handler;
    }

    /** What a listener or a schedule does. */
    @FunctionalInterface
    public interface Handler {

        /** Handles an event under the topic by which this listener knows it. */
        void handle(Delivery delivery, String topic) throws Throwable;

        /** Returns the application's method that this calls, for the error handler. */
        default @Nullable Method method() {
            return null;
        }
    }

    /** A handler that only starts its work, and reports the end itself through {@link LaneRunner#ran}. */
    public interface Starting extends Handler {

        /** Says whether work that it started is still going on. Safe on any thread. */
        default boolean isBusy() {
            return false;
        }
    }
}
