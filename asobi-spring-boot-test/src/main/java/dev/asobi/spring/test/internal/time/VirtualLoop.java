package dev.asobi.spring.test.internal.time;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The server in virtual time, where it has no thread or port of its own. */
public final class VirtualLoop implements ServerLoop, Timers {

    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    /** Tasks that a call left behind, which a test expects to have run when the call returns. */
    private final Queue<Runnable> afterwards = new ConcurrentLinkedQueue<>();

    private final Simulation simulation;

    private final Clock clock;

    private int depth;

    private volatile boolean closed;

    public VirtualLoop(Simulation simulation) {
        this.simulation = simulation;
        InstantSource time = () -> START.plusNanos(simulation.nanoTime());
        this.clock = time.withZone(ZoneOffset.UTC);
    }

    @Override
    public <T extends @Nullable Object> T call(Supplier<T> task) {
        if (this.closed) {
            throw new IllegalStateException("The embedded Asobi server is closed");
        }
        return this.simulation.exclusively(() -> nested(task));
    }

    private <T extends @Nullable Object> T nested(Supplier<T> task) {
        this.depth++;
        try {
            T result = task.get();
            while (this.depth == 1 && !this.afterwards.isEmpty()) {
                this.afterwards.remove().run();
            }
            return result;
        } finally {
            this.depth--;
        }
    }

    public Simulation simulation() {
        return this.simulation;
    }

    /** Runs a task as the server, later. */
    public Future<?> schedule(Runnable task, long delayNanos) {
        return this.simulation.schedule(
                () -> nested(() -> {
                    task.run();
                    return true;
                }),
                delayNanos);
    }

    @Override
    public void execute(Runnable task) {
        this.afterwards.add(task);
        schedule(() -> {}, 0);
    }

    @Override
    public Executor workers() {
        return this.simulation;
    }

    @Override
    public Timers timers() {
        return this;
    }

    @Override
    public Clock clock() {
        return this.clock;
    }

    @Override
    public long now() {
        return TimeUnit.NANOSECONDS.toMillis(this.simulation.nanoTime());
    }

    @Override
    public long epochMillis() {
        return this.clock.millis();
    }

    @Override
    public Timer after(long millis, Runnable task) {
        Future<?> timer = schedule(task, TimeUnit.MILLISECONDS.toNanos(millis));
        return () -> timer.cancel(false);
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        this.simulation.sleep(nanos);
    }

    @Override
    public void close() {
        try {
            this.simulation.close();
        } finally {
            this.closed = true;
        }
    }
}
