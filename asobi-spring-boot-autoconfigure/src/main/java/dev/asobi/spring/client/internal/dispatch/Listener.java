package dev.asobi.spring.client.internal.dispatch;

/** A handler and the topics that it hears, on one client. */
public final class Listener {

    final Topics topics;

    final Handler handler;

    volatile boolean removed;

    public Listener(Topics topics, Handler handler) {
        this.topics = topics;
        this.handler = handler;
    }

    /** What a listener or a schedule does. */
    @FunctionalInterface
    public interface Handler {

        /** Handles an event under the topic by which this listener knows it. */
        void handle(Delivery delivery, String topic) throws Throwable;
    }

    /** A handler that only starts its work, and reports the end itself through {@link LaneRunner#ran}. */
    public interface Starting extends Handler {}
}
