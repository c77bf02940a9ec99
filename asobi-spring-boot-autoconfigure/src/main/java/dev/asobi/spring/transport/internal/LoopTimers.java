package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.concurrent.Timers;
import io.netty.channel.EventLoop;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The timers of a {@link SocketLoop}. Netty's own are not safe for a thread that can lose the loop while it sets one. */
final class LoopTimers implements Timers {

    private static final Log logger = LogFactory.getLog(LoopTimers.class);

    private final Queue<Timer> queue =
            new PriorityBlockingQueue<>(16, Comparator.comparingLong((Timer timer) -> timer.due));

    private final long origin = System.nanoTime();

    private final EventLoop loop;

    LoopTimers(EventLoop loop) {
        this.loop = loop;
    }

    @Override
    public long nanoTime() {
        return System.nanoTime();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return schedule(task, delayNanos, 1);
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos, long gridNanos) {
        long due = nanoTime() + delayNanos;
        Timer timer = new Timer(task, due + Math.floorMod(-due, gridNanos) - this.origin);
        this.queue.add(timer);
        if (!this.loop.inEventLoop() && timer.equals(this.queue.peek()) && !this.loop.isShuttingDown()) {
            this.loop.execute(() -> {});
        }
        return timer;
    }

    /** Returns the time to {@code lateness} after the next timer is due, or {@code limit} if that is less. */
    long untilNext(long lateness, long limit) {
        Timer next = this.queue.peek();
        return (next != null) ? Math.min(limit, Math.max(0, next.due - (nanoTime() - this.origin) + lateness)) : limit;
    }

    void runDue() {
        long now = nanoTime() - this.origin;
        for (Timer next = this.queue.peek(); next != null && next.due <= now; next = this.queue.peek()) {
            this.queue.remove().run();
        }
    }

    /** A cancelled timer lets go of its task at once, and leaves the queue when it is due. */
    private static final class Timer extends FutureTask<@Nullable Void> {

        private final long due;

        Timer(Runnable task, long due) {
            super(task, null);
            this.due = due;
        }

        @Override
        protected void setException(Throwable failure) {
            logger.error("An Asobi timer failed", failure);
            super.setException(failure);
        }
    }
}
