package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.ServerSettings;
import dev.asobi.spring.http.internal.JdkTransport;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.concurrent.Workers;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.web.socket.client.WebSocketClient;

/**
 * The environment that the embedded server lends to clients in virtual time. It comes as named beans of the JDK's and
 * Spring's types, since neither module may depend on the other.
 */
public final class VirtualTime implements Scheduler {

    private static final String CLOCK = "asobiVirtualClock";

    private static final String RANDOM = "asobiVirtualRandom";

    /** Runs a task after some nanoseconds. */
    private static final String SCHEDULER = "asobiVirtualScheduler";

    /** Makes futures on which a thread can be seen to block. */
    private static final String FUTURES = "asobiVirtualFutures";

    private static final String HTTP = "asobiVirtualHttp";

    private static final String SOCKETS = "asobiVirtualSockets";

    static final List<String> BEANS = List.of(CLOCK, RANDOM, SCHEDULER, FUTURES, HTTP, SOCKETS);

    private final Clock clock;

    private final Instant origin;

    private final BiFunction<Runnable, Long, Future<?>> scheduler;

    private final Supplier<CompletableFuture<?>> futures;

    @SuppressWarnings("unchecked")
    private VirtualTime(BeanFactory beans) {
        this.clock = beans.getBean(CLOCK, Clock.class);
        this.origin = this.clock.instant();
        this.scheduler = beans.getBean(SCHEDULER, BiFunction.class);
        this.futures = beans.getBean(FUTURES, Supplier.class);
    }

    public static boolean isIn(BeanFactory beans) {
        return beans.containsBean(SCHEDULER);
    }

    static ClientEnvironment environment(BeanFactory beans, ServerSettings settings) {
        VirtualTime time = new VirtualTime(beans);
        // One executor serves for all, since a task that blocks holds up no other.
        Executor executor = (task) -> time.schedule(task, 0);
        return new ClientEnvironment(
                time,
                new Workers(executor, executor, executor, executor, executor, executor, executor),
                beans.getBean(RANDOM, RandomGenerator.class),
                beans.getBean(SOCKETS, WebSocketClient.class),
                new JdkTransport(
                        beans.getBean(HTTP, HttpClient.class),
                        time::nanoTime,
                        settings.connection().requestTimeout(),
                        settings.maxReplySize()));
    }

    @Override
    public long nanoTime() {
        return this.origin.until(instant(), ChronoUnit.NANOS);
    }

    @Override
    public Instant instant() {
        return this.clock.instant();
    }

    @Override
    public Future<?> schedule(Runnable task, long delayNanos) {
        return this.scheduler.apply(task, delayNanos);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> CompletableFuture<T> newFuture() {
        return (CompletableFuture<T>) this.futures.get();
    }

    @Override
    public <T> T await(CompletableFuture<T> future, long nanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        CompletableFuture<Void> done = newFuture();
        // Unlike a plain callback, anyOf is taken off a long-lived future when the wait ends.
        CompletableFuture.anyOf(future, done).whenComplete((value, failure) -> done.complete(null));
        try {
            done.get(nanos, TimeUnit.NANOSECONDS);
        } finally {
            done.complete(null);
        }
        return future.get();
    }
}
