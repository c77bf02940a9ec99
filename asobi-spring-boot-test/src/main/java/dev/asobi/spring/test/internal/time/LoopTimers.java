package dev.asobi.spring.test.internal.time;

import io.netty.channel.EventLoop;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Real time, on the server's event loop. */
public final class LoopTimers implements Timers {

    private static final Logger logger = System.getLogger(LoopTimers.class.getName());

    private final EventLoop loop;

    private final long origin = System.nanoTime();

    public LoopTimers(EventLoop loop) {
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

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException ex) {
                logger.log(Level.ERROR, "A timer of the embedded Asobi server failed", ex);
            }
        };
    }
}
