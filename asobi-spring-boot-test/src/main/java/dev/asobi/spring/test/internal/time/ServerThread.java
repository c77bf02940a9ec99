package dev.asobi.spring.test.internal.time;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Clock;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one thread that does the server's I/O and owns its state. Other threads submit tasks to it. */
public final class ServerThread implements ServerLoop {

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("embedded-asobi", true), NioIoHandler.newFactory());

    private final EventLoop loop = this.group.next();

    /** Each connection has at most one handler running, so connections bound the threads. */
    private final ExecutorService workers =
            Executors.newCachedThreadPool(new DefaultThreadFactory("embedded-asobi-handler", true));

    private final Timers timers;

    public ServerThread(Function<EventLoop, Timers> timers) {
        this.timers = timers.apply(this.loop);
    }

    public EventLoop eventLoop() {
        return this.loop;
    }

    @Override
    public void execute(Runnable task) {
        this.loop.execute(task);
    }

    @Override
    public Executor workers() {
        return this.workers;
    }

    @Override
    public Timers timers() {
        return this.timers;
    }

    @Override
    public Clock clock() {
        return Clock.systemUTC();
    }

    @Override
    public void sleep(long nanos) throws InterruptedException {
        // Nothing counts it down. Unlike a bare park, this wait never ends early.
        new CountDownLatch(1).await(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> T call(Supplier<T> task) {
        if (this.loop.inEventLoop()) {
            return task.get();
        }
        if (this.group.isShuttingDown()) {
            throw new IllegalStateException("The embedded Asobi server is closed");
        }
        Callable<T> callable = task::get;
        return this.loop.submit(callable).syncUninterruptibly().getNow();
    }

    @Override
    public void close() {
        this.workers.shutdownNow();
        this.group.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
