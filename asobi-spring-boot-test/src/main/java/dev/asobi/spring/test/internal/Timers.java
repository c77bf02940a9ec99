package dev.asobi.spring.test.internal;

/** The server's clock. Tasks run on the server's thread. */
interface Timers {

    /** Milliseconds that never go back. */
    long now();

    /** The time of day, as scripts and clients are told it. */
    long epochMillis();

    Timer after(long millis, Runnable task);

    Timer every(long millis, Runnable task);

    /** A scheduled task. */
    interface Timer {

        Timer NONE = () -> {};

        void cancel();
    }
}
