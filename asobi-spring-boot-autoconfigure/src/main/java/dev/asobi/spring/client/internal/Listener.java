package dev.asobi.spring.client.internal;

/** A handler and the topics that it hears, on one client. */
public final class Listener {

    final Topics topics;

    final Handler handler;

    /** Whether it is the library's own, and quick enough to be called without waiting for the lane. */
    final boolean direct;

    volatile boolean removed;

    public Listener(Topics topics, Handler handler) {
        this(topics, handler, false);
    }

    Listener(Topics topics, Handler handler, boolean direct) {
        this.topics = topics;
        this.handler = handler;
        this.direct = direct;
    }

    /** What a listener or a schedule does. */
    @FunctionalInterface
    public interface Handler {

        /** Handles an event under the topic by which this listener knows it. */
        void handle(Delivery delivery, String topic) throws Throwable;
    }
}
