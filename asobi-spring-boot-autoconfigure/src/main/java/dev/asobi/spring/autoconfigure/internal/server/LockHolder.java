package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.integration.support.locks.DistributedLock;
import org.springframework.integration.support.locks.RenewableLockRegistry;

/**
 * Takes the first free one of some numbered locks, and keeps it. A registry's lock belongs to the thread that took it, so
 * one thread makes every call. That thread can hang on the database, so a timer declares the lock lost if no renewal comes.
 */
final class LockHolder implements Runnable {

    static final int NONE = -1;

    /** One of the processes that have no lock holds this one, so that a process that stops can tell whether to wait. */
    private static final int SPARE = -2;

    /** How long the lock of a process that has crashed stays taken. */
    static final Duration TIME_TO_LIVE = Duration.ofSeconds(15);

    /** How long a renewal is trusted. The rest of the time to live allows for clocks that differ, and for a pause. */
    static final Duration RENEW_DEADLINE = Duration.ofSeconds(10);

    static final Duration INTERVAL = Duration.ofSeconds(1);

    /** How long a process may have no socket before a spare gets its lock. */
    private static final Duration MAX_OFFLINE = Duration.ofSeconds(10);

    /** How long a process that has given its lock up takes none, so that a spare can, and a failure repeats only slowly. */
    private static final Duration RETRY_DELAY = Duration.ofSeconds(10);

    private static final Duration NAME_POLL_INTERVAL = Duration.ofMillis(50);

    private static final Log logger = LogFactory.getLog(LockHolder.class);

    private final RenewableLockRegistry<?> registry;

    private final String prefix;

    private final Supplier<@Nullable String> nameSource;

    private final List<Integer> numbers;

    private final Scheduler scheduler;

    private final ThrottledLog log;

    private final BooleanSupplier isOffline;

    private final IntConsumer listener;

    private final CompletableFuture<Void> stopping;

    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    private volatile @Nullable String name;

    /** The lock of a shard whose bots could not be made, which the thread is to give up. */
    private final AtomicInteger unusable = new AtomicInteger(NONE);

    private long onlineAt;

    private long retryAt;

    /** Whether the listener has heard anything. Guarded by this. */
    private boolean hasAnswered;

    /** The lock that the thread has taken. */
    private int locked = NONE;

    /** The lock that the listener was last told of. Guarded by this. */
    private int held = NONE;

    /** The timer that ends {@link #held}. Guarded by this. */
    private @Nullable Future<?> expiry;

    /**
     * Creates a holder, whose keys are the prefix, the name, a slash and a number.
     *
     * @param nameSource gives the name, or {@code null} while it is not known
     * @param isOffline says whether the clients that go with the lock are all without a socket
     * @param listener is told the number of the lock that is held, or {@link #NONE} if the first try fails or the lock is
     *     lost. It must not block.
     */
    LockHolder(
            RenewableLockRegistry<?> registry,
            String prefix,
            Supplier<@Nullable String> nameSource,
            List<Integer> numbers,
            Scheduler scheduler,
            BooleanSupplier isOffline,
            IntConsumer listener) {
        this.registry = registry;
        this.prefix = prefix;
        this.nameSource = nameSource;
        this.numbers = numbers;
        this.scheduler = scheduler;
        this.log = new ThrottledLog(logger, scheduler, "");
        this.isOffline = isOffline;
        this.onlineAt = scheduler.nanoTime();
        this.retryAt = this.onlineAt;
        this.listener = listener;
        this.stopping = scheduler.newFuture();
    }

    /**
     * Gives the lock up, and takes no other. The listener is not told, since the process acts on until its successor
     * takes over.
     *
     * @return whether another process has taken the lock
     */
    CompletableFuture<Boolean> release() {
        this.stopping.complete(null);
        return this.released;
    }

    /** Gives a lock up if it is still held, since its bots cannot be made, and competes again later. */
    void reject(int number) {
        this.unusable.set(number);
    }

    @Override
    public void run() {
        boolean hasSuccessor = false;
        try {
            do {
                try {
                    takeOrRenew();
                } catch (RuntimeException ex) {
                    report("take or renew", ex);
                }
            } while (!this.scheduler.awaitDone(
                            this.stopping, ((this.name != null) ? INTERVAL : NAME_POLL_INTERVAL).toNanos())
                    && !Thread.currentThread().isInterrupted());
            boolean isAwaited = isHeld() && isTaken(SPARE);
            cancelExpiry();
            int number = this.locked;
            unlock();
            hasSuccessor = isAwaited && awaitTaken(number);
        } finally {
            this.released.complete(hasSuccessor);
        }
    }

    private void takeOrRenew() {
        this.name = (this.name != null) ? this.name : this.nameSource.get();
        if (this.name == null) {
            return;
        }
        long now = this.scheduler.nanoTime();
        this.onlineAt = this.isOffline.getAsBoolean() ? this.onlineAt : now;
        boolean isCutOff = now - this.onlineAt >= MAX_OFFLINE.toNanos();
        int unusable = this.unusable.getAndSet(NONE);
        if (this.locked >= 0) {
            if (this.locked == unusable) {
                giveUp("its bots could not be made");
            } else if (isCutOff && isTaken(SPARE)) {
                giveUp("it has had no socket to the game server for %d s, and another process is waiting"
                        .formatted(MAX_OFFLINE.toSeconds()));
            } else {
                renew();
            }
            return;
        }
        if (now - this.retryAt < 0) {
            return;
        }
        for (int number : this.numbers) {
            long askedAt = this.scheduler.nanoTime();
            if (tryLock(number)) {
                int spare = this.locked;
                this.locked = number;
                confirm(askedAt);
                unlock(spare);
                return;
            }
        }
        foundNone();
        if (isCutOff) {
            // A process with no socket must not be the spare, or an offline holder would give its lock up for nothing.
            unlock();
        } else if (this.locked == SPARE) {
            renew();
        } else if (tryLock(SPARE)) {
            this.locked = SPARE;
        }
    }

    private void giveUp(String reason) {
        lose(reason);
        unlock();
        this.retryAt = this.scheduler.nanoTime() + RETRY_DELAY.toNanos();
    }

    private void renew() {
        long askedAt = this.scheduler.nanoTime();
        try {
            this.registry.renewLock(key(this.locked), TIME_TO_LIVE);
        } catch (IllegalStateException taken) {
            // This is how a registry refuses. After any other failure the lock may still be ours.
            lose("the registry refused to renew it");
            unlock();
            return;
        }
        if (this.locked != SPARE) {
            confirm(askedAt);
        }
    }

    /** Trusts the lock from the time of the request, since the reply may have been long on its way. */
    private synchronized void confirm(long askedAt) {
        long left = askedAt + RENEW_DEADLINE.toNanos() - this.scheduler.nanoTime();
        if (left <= 0) {
            return;
        }
        cancelExpiry();
        this.expiry = this.scheduler.schedule(
                () -> lose("it could not be renewed for " + RENEW_DEADLINE.toSeconds() + " s"), left);
        if (this.held != this.locked) {
            this.held = this.locked;
            this.hasAnswered = true;
            logger.info("This process holds the lock " + key(this.held));
            this.listener.accept(this.held);
        }
    }

    private synchronized void foundNone() {
        if (!this.hasAnswered) {
            this.hasAnswered = true;
            logger.info("This process stands by, since no lock of %s%s is free".formatted(this.prefix, this.name));
            this.listener.accept(NONE);
        }
    }

    private synchronized void lose(String reason) {
        if (this.held != NONE) {
            cancelExpiry();
            logger.warn("This process stops acting for the lock %s, since %s".formatted(key(this.held), reason));
            this.held = NONE;
            this.listener.accept(NONE);
        }
    }

    private synchronized boolean isHeld() {
        return this.held != NONE;
    }

    private synchronized void cancelExpiry() {
        if (this.expiry != null) {
            this.expiry.cancel(false);
        }
    }

    /** A spare tries once in each interval. It may itself be stopping, or have found another lock. */
    private boolean awaitTaken(int number) {
        this.scheduler.pause(2 * INTERVAL.toNanos());
        return isTaken(number);
    }

    private boolean isTaken(int number) {
        try {
            if (!tryLock(number)) {
                return true;
            }
            unlock(number);
        } catch (RuntimeException ex) {
            report("look at", ex);
        }
        return false;
    }

    private boolean tryLock(int number) {
        Lock lock = this.registry.obtain(key(number));
        try {
            return (lock instanceof DistributedLock expiring)
                    ? expiring.tryLock(Duration.ZERO, TIME_TO_LIVE)
                    : lock.tryLock();
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void unlock() {
        unlock(this.locked);
        this.locked = NONE;
    }

    private void unlock(int number) {
        try {
            if (number != NONE) {
                this.registry.obtain(key(number)).unlock();
            }
        } catch (RuntimeException ex) {
            logger.debug("The lock %s is left to expire".formatted(key(number)), ex);
        }
    }

    private void report(String action, RuntimeException failure) {
        this.log.error(
                action, () -> "Could not %s the locks of %s%s".formatted(action, this.prefix, this.name), failure);
    }

    private String key(int number) {
        return this.prefix + this.name + "/" + ((number == SPARE) ? "spare" : String.valueOf(number));
    }
}
