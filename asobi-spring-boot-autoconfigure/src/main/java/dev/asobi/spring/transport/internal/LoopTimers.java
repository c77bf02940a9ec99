package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.concurrent.Timers;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** The timers of a {@link SocketLoop}. Netty's own are not safe for a thread that can lose the loop while it sets one. */
final class LoopTimers implements Timers {

    private static final Log logger = LogFactory.getLog(LoopTimers.class);

    /** By when they are due. Most are on a grid, so there are few times, with many timers each. */
    private final NavigableMap<Long, List<Timer>> timers = new TreeMap<>();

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
        Timer timer = new Timer(task);
        boolean isNewFirst = add(timer, due + Math.floorMod(-due, gridNanos) - this.origin);
        if (isNewFirst && !this.loop.inEventLoop() && !this.loop.isShuttingDown()) {
            this.loop.execute(() -> {});
        }
        return timer;
    }

    private synchronized boolean add(Timer timer, long due) {
        List<Timer> together = this.timers.computeIfAbsent(due, (time) -> new ArrayList<>(1));
        together.add(timer);
        return together.size() == 1 && this.timers.firstKey() == due;
    }

    /** Returns the time to {@code lateness} after the next timer is due, or {@code limit} if that is less. */
    synchronized long untilNext(long lateness, long limit) {
        return this.timers.isEmpty()
                ? limit
                : Math.min(limit, Math.max(0, this.timers.firstKey() - (nanoTime() - this.origin) + lateness));
    }

    void runDue() {
        long now = nanoTime() - this.origin;
        for (List<Timer> due = takeDue(now); !due.isEmpty(); due = takeDue(now)) {
            due.forEach(Timer::run);
        }
    }

    private synchronized List<Timer> takeDue(long now) {
        return (!this.timers.isEmpty() && this.timers.firstKey() <= now)
                ? this.timers.pollFirstEntry().getValue()
                : List.of();
    }

    /** A cancelled timer lets go of its task at once, and leaves the queue when it is due. */
    private static final class Timer extends FutureTask<@Nullable Void> {

        Timer(Runnable task) {
            super(task, null);
        }

        @Override
        protected void setException(Throwable failure) {
            logger.error("An Asobi timer failed", failure);
            super.setException(failure);
        }
    }
}
