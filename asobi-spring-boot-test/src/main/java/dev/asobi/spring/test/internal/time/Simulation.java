package dev.asobi.spring.test.internal.time;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks one at a time in a fixed order, on a clock that jumps from each to the next.
 *
 * <p>Tasks run on carriers, of which one has the turn. A task that blocks on one of the simulation's futures keeps its
 * carrier and passes the turn on. Nothing runs until a thread from outside waits for something: that thread is the driver,
 * and watches that the turn keeps moving until its wait is over.
 */
public final class Simulation implements Executor {

    private static final long WATCH_INTERVAL = TimeUnit.MILLISECONDS.toNanos(2);

    private static final Duration MAX_UNTIMED_WAIT = Duration.ofMinutes(10);

    private static final long MAX_STEPS_AT_ONE_TIME = 2_000_000;

    /** A breakpoint looks like a thread that is stuck. */
    private static final boolean DEBUGGING = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(option -> option.contains("jdwp"));

    private final ReentrantLock driving = new ReentrantLock(true);

    private final TaskQueue queue = new TaskQueue();

    private final Set<Carrier> carriers = new LinkedHashSet<>();

    private final Deque<Carrier> idleCarriers = new ArrayDeque<>();

    private final Duration blockingLimit;

    private volatile @Nullable Carrier turn;

    private volatile long steps;

    private volatile boolean closed;

    private @Nullable ExternalWait drive;

    private int started;

    /** Creates a simulation in which a task may take this much real time. */
    public Simulation(Duration blockingLimit) {
        this.blockingLimit = blockingLimit;
    }

    public long nanoTime() {
        return this.queue.now();
    }

    public synchronized Future<?> schedule(Runnable action, long delayNanos) {
        Task task = new Task(action);
        this.queue.add(task, delayNanos);
        return task;
    }

    @Override
    public void execute(Runnable action) {
        schedule(action, 0);
    }

    public <T> CompletableFuture<T> newFuture() {
        CompletableFuture<T> future = new VirtualFuture<>(this);
        Carrier carrier = currentCarrier();
        if (carrier != null) {
            synchronized (this) {
                carrier.trackFuture(future);
            }
        }
        return future;
    }

    /** Runs something on the caller's thread while no task runs, and with no time passing. */
    public <T extends @Nullable Object> T exclusively(Supplier<T> action) {
        Carrier carrier = currentCarrier();
        if (carrier != null) {
            regainTurn(carrier);
            return action.get();
        }
        this.driving.lock();
        try {
            return action.get();
        } finally {
            this.driving.unlock();
        }
    }

    /** Lets time pass, and returns when nothing more is due. */
    public void sleep(long nanos) throws InterruptedException {
        await(new CompletableFuture<>(), nanos);
    }

    /** Returns when the future is done or the time has passed. */
    void await(CompletableFuture<?> future, long nanos) throws InterruptedException {
        if (future.isDone()) {
            return;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Carrier carrier = currentCarrier();
        if (carrier != null) {
            block(carrier, future, nanos);
        } else if (nanos < TaskQueue.FOREVER) {
            drive(future, nanos);
        } else if (!drive(future, MAX_UNTIMED_WAIT.toNanos())) {
            throw new IllegalStateException("The future has not completed in " + MAX_UNTIMED_WAIT.toMinutes()
                    + " minutes of virtual time. To wait longer, give get() a timeout");
        }
    }

    /** Interrupts the tasks that are blocked, and ends the threads. Whoever still waits for something can move time on. */
    public void close() {
        synchronized (this) {
            this.closed = true;
            this.carriers.forEach(this::deferInterrupt);
            this.idleCarriers.forEach(LockSupport::unpark);
        }
        try {
            sleep(0);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
    }

    private @Nullable Carrier currentCarrier() {
        return (Thread.currentThread() instanceof Carrier carrier && carrier.simulation == this && !carrier.abandoned)
                ? carrier
                : null;
    }

    private boolean drive(CompletableFuture<?> future, long nanos) throws InterruptedException {
        long deadline = this.queue.after(nanos);
        // Another driver may complete the future, and go on for long after that.
        while (!this.driving.tryLock(WATCH_INTERVAL, TimeUnit.NANOSECONDS)) {
            if (future.isDone()) {
                return true;
            }
        }
        try {
            ExternalWait drive = new ExternalWait(future, deadline);
            synchronized (this) {
                this.drive = drive;
                passTurn();
            }
            watch(drive);
            return future.isDone();
        } finally {
            this.driving.unlock();
        }
    }

    private void watch(ExternalWait drive) throws InterruptedException {
        long seenSteps = -1;
        long seenAt = 0;
        while (this.turn != null) {
            LockSupport.parkNanos(this, WATCH_INTERVAL);
            drive.interrupted |= Thread.interrupted();
            if (this.steps != seenSteps) {
                seenSteps = this.steps;
                seenAt = System.nanoTime();
            } else {
                handleStuckCarrier(seenSteps, System.nanoTime() - seenAt);
            }
        }
        if (drive.interrupted) {
            throw new InterruptedException();
        }
        if (drive.stepsAtOneTime > MAX_STEPS_AT_ONE_TIME) {
            throw new IllegalStateException("Virtual time cannot move on: " + MAX_STEPS_AT_ONE_TIME
                    + " tasks have run at one instant, so something keeps handing itself work with no delay");
        }
    }

    /**
     * Deals with a task that has made no progress. One that waits indirectly for the simulation's futures gives up the
     * turn, and any other fails the test once it passes the blocking limit.
     */
    private synchronized void handleStuckCarrier(long seenSteps, long stuckFor) {
        Carrier carrier = this.turn;
        if (carrier == null || this.steps != seenSteps) {
            return;
        }
        List<CompletableFuture<?>> awaited = carrier.awaitedIndirectly();
        if (!awaited.isEmpty()) {
            Task resumption = new Task(carrier);
            carrier.resumption = resumption;
            carrier.blockedExternally = true;
            awaited.forEach(future -> future.whenComplete((value, failure) -> resume(carrier, resumption)));
            passTurn();
        } else if (stuckFor > this.blockingLimit.toNanos() && !DEBUGGING) {
            Throwable where = new Throwable("The thread " + carrier.getName() + " was here");
            where.setStackTrace(carrier.getStackTrace());
            carrier.abandoned = true;
            carrier.interrupt();
            this.carriers.remove(carrier);
            this.turn = null;
            throw new IllegalStateException(
                    ("Virtual time cannot move on: a listener, schedule or handler has not returned in %d ms of real time"
                                    + " (blockingLimit). It may wait for the client, but not for a sleep, a lock, another"
                                    + " thread or the network. The cause shows where it is")
                            .formatted(this.blockingLimit.toMillis()),
                    where);
        }
    }

    /** Gives the turn to whoever must run the next task, or back to the driver. */
    private void passTurn() {
        this.steps++;
        Task next = nextTask();
        if (next == null) {
            this.turn = null;
            LockSupport.unpark((this.drive != null) ? this.drive.driver : null);
            return;
        }
        Carrier carrier = (next.resumes != null) ? next.resumes : this.idleCarriers.poll();
        if (carrier == null) {
            carrier = new Carrier(this, ++this.started);
            this.carriers.add(carrier);
            carrier.start();
        } else if (next.resumes != null) {
            this.queue.take();
            next.run();
            carrier.resumption = null;
            carrier.blockedExternally = false;
        }
        this.turn = carrier;
        LockSupport.unpark(carrier);
    }

    private @Nullable Task nextTask() {
        ExternalWait drive = this.drive;
        if (drive == null || drive.interrupted || drive.stepsAtOneTime > MAX_STEPS_AT_ONE_TIME) {
            return null;
        }
        long before = this.queue.now();
        Task next = this.queue.next(drive.future, drive.deadline);
        drive.stepsAtOneTime = (this.queue.now() == before) ? drive.stepsAtOneTime + 1 : 0;
        return next;
    }

    /** The loop of a carrier's thread: it waits for the turn, and runs tasks for as long as it has it. */
    void runCarrier(Carrier carrier) {
        do {
            while (this.turn != carrier) {
                if (this.closed && retire(carrier)) {
                    return;
                }
                LockSupport.park(this);
                Thread.interrupted();
            }
            for (Task task = take(carrier); task != null; task = take(carrier)) {
                task.run();
                if (carrier.abandoned) {
                    return;
                }
                regainTurn(carrier);
                Thread.interrupted();
            }
        } while (!carrier.abandoned);
    }

    private synchronized boolean retire(Carrier carrier) {
        return this.idleCarriers.remove(carrier) && this.carriers.remove(carrier);
    }

    /** Returns the next task, or passes the turn on if that is not this carrier's to run. */
    private synchronized @Nullable Task take(Carrier carrier) {
        carrier.forgetFutures();
        carrier.interruptPending = false;
        if (carrier.abandoned) {
            return null;
        }
        Task next = nextTask();
        if (next != null && next.resumes == null) {
            this.queue.take();
            this.steps++;
            return next;
        }
        passTurn();
        this.idleCarriers.push(carrier);
        return null;
    }

    private void block(Carrier carrier, CompletableFuture<?> future, long nanos) throws InterruptedException {
        regainTurn(carrier);
        Task resumption = new Task(carrier);
        CompletableFuture<Void> ended = new CompletableFuture<>();
        synchronized (this) {
            carrier.resumption = resumption;
            this.queue.add(resumption, nanos);
            // Unlike a plain callback, anyOf is taken off a long-lived future when the wait ends.
            CompletableFuture.anyOf(future, ended).whenComplete((value, failure) -> {
                if (!ended.isDone()) {
                    resume(carrier, resumption);
                }
            });
            passTurn();
        }
        awaitTurn(carrier);
        ended.complete(null);
        synchronized (this) {
            if (!future.isDone()) {
                // They may never be done, and would pass for what the task waits for the next time that it is stuck.
                carrier.forgetFutures();
            }
            if (carrier.interruptPending) {
                carrier.interruptPending = false;
                throw new InterruptedException();
            }
        }
    }

    private synchronized void resume(Carrier carrier, Task resumption) {
        if (!resumption.cancel(false)) {
            return;
        }
        if (carrier.blockedExternally) {
            // It may be running already, so no other task may start before it has the turn.
            this.queue.addFirst(new Task(carrier));
        } else {
            this.queue.add(new Task(carrier), 0);
        }
    }

    /** Says whether the carrier is blocked, in which case it meets the interrupt in its next turn. */
    synchronized boolean deferInterrupt(Carrier carrier) {
        Task resumption = carrier.resumption;
        if (resumption == null || carrier.blockedExternally) {
            return false;
        }
        carrier.interruptPending = true;
        resume(carrier, resumption);
        return true;
    }

    private void regainTurn(Carrier carrier) {
        synchronized (this) {
            // Under the lock, so that it cannot be taken for externally blocked from here on.
            this.steps++;
            Task resumption = carrier.resumption;
            if (resumption == null) {
                return;
            }
            resume(carrier, resumption);
        }
        awaitTurn(carrier);
    }

    private void awaitTurn(Carrier carrier) {
        boolean interrupted = false;
        while (this.turn != carrier && !carrier.abandoned) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        if (interrupted) {
            carrier.interrupt();
        }
    }

    /** One wait of a thread from outside.  */
    private static final class ExternalWait {

        final Thread driver = Thread.currentThread();

        final CompletableFuture<?> future;

        final long deadline;

        volatile boolean interrupted;

        volatile long stepsAtOneTime;

        ExternalWait(CompletableFuture<?> future, long deadline) {
            this.future = future;
            this.deadline = deadline;
        }
    }
}
