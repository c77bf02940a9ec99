package dev.asobi.spring.test.internal;

import io.netty.channel.EventLoop;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Real time, on the server's event loop. */
final class LoopTimers implements Timers {

    private static final Logger logger = System.getLogger(LoopTimers.class.getName());

    private final EventLoop loop;

    private final long origin = System.nanoTime();

    LoopTimers(EventLoop loop) {
        this.loop = loop;
    }

    @Override
    public long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - this.origin);
    }

    @Override
    public long epochMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public Timer after(long millis, Runnable task) {
        Future<?> future = this.loop.schedule(logged(task), millis, TimeUnit.MILLISECONDS);
        return () -> future.cancel(false);
    }

    @Override
    public Timer every(long millis, Runnable task) {
        Repeater repeater = new Repeater(millis, task);
        repeater.scheduleNext();
        return repeater;
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException ex) {
                logger.log(Level.ERROR, "A timer of the embedded Asobi server failed", ex);
            }
        };
    }

    /**
     * Times each run from the start of the last, as the real world ticker does, which does not wait for its zones. A fixed
     * delay would add a tick's work to every interval, and a fixed rate would make up for a stall in a burst.
     */
    private final class Repeater implements Timer {

        private final long millis;

        private final Runnable task;

        private Timer next = Timer.NONE;

        Repeater(long millis, Runnable task) {
            this.millis = millis;
            this.task = task;
        }

        void scheduleNext() {
            this.next = after(this.millis, () -> {
                scheduleNext();
                this.task.run();
            });
        }

        @Override
        public void cancel() {
            this.next.cancel();
        }
    }
}
