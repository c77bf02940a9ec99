package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.LoopThread;
import dev.asobi.spring.support.internal.concurrent.Timers;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.util.concurrent.FastThreadLocal;
import io.netty.util.concurrent.FastThreadLocalThread;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * An event loop that reads its sockets, fires its timers, runs the quick tasks of its lanes and then writes, all on one
 * thread.
 *
 * <p>Those tasks are the application's code, and an interrupt ends neither a {@code join()} nor a busy loop. So the loop
 * does not depend on its thread: a task runs with none of Netty's frames below it, and if it blocks, a new thread takes
 * the loop over and the old one ends with its task. For the same reason, a task may reach the loop only through
 * {@link #execute} and its {@link LoopTimers}, which are safe from any thread. The thread that Netty starts is the watchdog.
 */
final class SocketLoop extends SingleThreadIoEventLoop {

    private static final Log logger = LogFactory.getLog(SocketLoop.class);

    private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(10);

    /** A thread that computes, or is in a native read, gets this many checks. A pause of the whole JVM counts as one. */
    private static final int CHECKS_UNTIL_STUCK = 5;

    /** Netty rounds a select's timeout to the nearest millisecond, and would spin through what it rounded off. */
    private static final long SELECT_ROUNDING = TimeUnit.MICROSECONDS.toNanos(500);

    private static final long MAX_TIME_IN_TASKS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final long REPLACED = -1;

    private static final AtomicInteger threadNumbers = new AtomicInteger();

    /** A lane is in it once for each time that it was idle in this round. */
    private final Queue<Lane> lanes = new ArrayDeque<>();

    private final LoopTimers timers = new LoopTimers(this);

    private volatile @Nullable Thread owner;

    private volatile boolean isWatchdogAsleep;

    SocketLoop(IoEventLoopGroup group, Executor executor, IoHandlerFactory handlers) {
        super(group, executor, handlers);
    }

    @Override
    public boolean inEventLoop(Thread thread) {
        return thread.equals(this.owner);
    }

    /** Returns how long a select may block. */
    @Override
    protected long delayNanos(long now) {
        if (isShuttingDown() || !this.lanes.isEmpty()) {
            return 0;
        }
        return this.timers.untilNext(SELECT_ROUNDING, super.delayNanos(now));
    }

    @Override
    protected void run() {
        Worker worker;
        do {
            worker = new Worker(Thread.currentThread());
            this.owner = worker;
            worker.start();
        } while (awaitStall(worker));
        this.owner = Thread.currentThread();
        super.run();
    }

    /** Watches a thread until it is stuck in a task, or returns {@code false} once it has left the loop to shut down. */
    private boolean awaitStall(Worker worker) {
        long last = 0;
        int checks = 0;
        while (!worker.hasStopped) {
            long step = worker.step.get();
            checks = (step == last) ? checks + 1 : 0;
            last = step;
            Lane.Quick task = worker.task;
            if (checks > 0 && step % 2 == 0) {
                this.isWatchdogAsleep = true;
                if (worker.step.get() == step) {
                    LockSupport.park(this);
                }
                this.isWatchdogAsleep = false;
            } else if (task != null
                    && checks >= (worker.isWaiting() ? 1 : CHECKS_UNTIL_STUCK)
                    && worker.step.compareAndSet(step, REPLACED)) {
                task.times().recordStall();
                task.stalled(worker);
                return true;
            } else {
                LockSupport.parkNanos(this, CHECK_INTERVAL);
            }
        }
        return false;
    }

    private final class Worker extends FastThreadLocalThread implements LoopThread {

        /** Odd while in a task. Whichever of this thread and the watchdog changes an odd number first has the loop. */
        private final AtomicLong step = new AtomicLong();

        private final Thread watchdog;

        private volatile Lane.@Nullable Quick task;

        private volatile boolean hasStopped;

        private boolean isInLane;

        Worker(Thread watchdog) {
            super("asobi-socket-" + threadNumbers.incrementAndGet());
            this.watchdog = watchdog;
            setDaemon(true);
        }

        @Override
        public void run() {
            while (!isReplaced() && !this.hasStopped) {
                try {
                    runRound();
                } catch (Throwable ex) {
                    logger.error("A socket's event loop failed, and goes on", ex);
                }
            }
            FastThreadLocal.removeAll();
            LockSupport.unpark(this.watchdog);
        }

        private void runRound() {
            this.isInLane = false;
            runIo();
            SocketLoop.this.timers.runDue();
            this.isInLane = true;
            for (Lane lane = SocketLoop.this.lanes.poll(); lane != null; lane = SocketLoop.this.lanes.poll()) {
                lane.runOnLoop(this);
                if (isReplaced()) {
                    return;
                }
            }
            this.isInLane = false;
            runQueuedTasks();
            runAllTasks(MAX_TIME_IN_TASKS);
            this.hasStopped = isShuttingDown() && SocketLoop.this.lanes.isEmpty();
        }

        /** Makes this round's writes, however long they take. Under overload, a time limit would let them pile up. */
        private void runQueuedTasks() {
            for (int left = pendingTasks(); left > 0; left--) {
                Runnable task = pollTask();
                if (task != null) {
                    safeExecute(task);
                }
            }
        }

        @Override
        public Timers timers() {
            return SocketLoop.this.timers;
        }

        @Override
        public boolean runLater(Lane lane) {
            return !this.isInLane && SocketLoop.this.lanes.add(lane);
        }

        @Override
        public void beginTask(Lane.Quick task) {
            this.task = task;
            this.step.incrementAndGet();
            if (SocketLoop.this.isWatchdogAsleep) {
                LockSupport.unpark(this.watchdog);
            }
        }

        @Override
        public boolean endTask() {
            // A select returns at once for as long as its thread is interrupted.
            Thread.interrupted();
            long step = this.step.get();
            boolean hasLoop = step != REPLACED && this.step.compareAndSet(step, step + 1);
            this.task = null;
            return hasLoop;
        }

        private boolean isReplaced() {
            return this.step.get() == REPLACED;
        }

        private boolean isWaiting() {
            State state = getState();
            return state == State.WAITING || state == State.TIMED_WAITING;
        }
    }
}
