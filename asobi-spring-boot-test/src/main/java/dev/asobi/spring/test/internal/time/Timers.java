package dev.asobi.spring.test.internal.time;

/** The server's clock. Tasks run on the server's thread. */
public interface Timers {

    /** Milliseconds that never go back. */
    long now();

    /** The time of day, as scripts and clients are told it. */
    long epochMillis();

    Timer after(long millis, Runnable task);

    /**
     * Times each run from the start of the last, as the real world ticker does, which does not wait for its zones. A fixed
     * delay would add a tick's work to every interval, and a fixed rate would make up for a stall in a burst.
     */
    default Timer every(long millis, Runnable task) {
        return new Timer() {
            private Timer next = after(millis, this::fire);

            private void fire() {
                this.next = after(millis, this::fire);
                task.run();
            }

            @Override
            public void cancel() {
                this.next.cancel();
            }
        };
    }

    /** A scheduled task. */
    interface Timer {

        Timer NONE = () -> {};

        void cancel();
    }
}
