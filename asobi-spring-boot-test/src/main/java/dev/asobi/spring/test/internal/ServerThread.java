package dev.asobi.spring.test.internal;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The one thread that does the server's I/O and owns its state, and the way onto it from any other. */
final class ServerThread {

    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(
            1, new DefaultThreadFactory("embedded-asobi", true), NioIoHandler.newFactory());

    final EventLoop loop = this.group.next();

    <T extends @Nullable Object> T call(Supplier<T> task) {
        if (this.loop.inEventLoop()) {
            return task.get();
        }
        if (isClosed()) {
            throw new IllegalStateException("The embedded Asobi server is closed");
        }
        Callable<T> callable = task::get;
        return this.loop.submit(callable).syncUninterruptibly().getNow();
    }

    /** Returns once the selector has run again, which is when a closed port is really free. */
    void awaitSelect() {
        // Scheduled from the loop: handed in from outside, a task that is already due runs before the next select.
        call(() -> this.loop.schedule(() -> {}, 1, TimeUnit.MILLISECONDS)).syncUninterruptibly();
    }

    boolean isClosed() {
        return this.group.isShuttingDown();
    }

    void close() {
        this.group.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
    }
}
