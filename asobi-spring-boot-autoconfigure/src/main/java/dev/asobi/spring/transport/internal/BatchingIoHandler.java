package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.Batch;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoRegistration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Reads a busy fleet's sockets in rounds. Waking a thread costs more than reading a frame does, so a round that found
 * several sockets ready is followed by a short pause, in which the next frames gather. A few clients never wait.
 */
final class BatchingIoHandler implements IoHandler {

    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(Long.getLong("pause", 2));

    private static final int FEWEST_SOCKETS = 4;

    /** A round this large has paid for its wake-up many times over. */
    private static final int MOST_SOCKETS = 256;

    private final Batch batch = new Batch();

    private final IoHandler delegate;

    private int lastRound;

    private BatchingIoHandler(IoHandler delegate) {
        this.delegate = delegate;
    }

    static IoHandlerFactory around(IoHandlerFactory factory) {
        return (executor) -> new BatchingIoHandler(factory.newHandler(executor));
    }

    @Override
    public int run(IoHandlerContext context) {
        if (this.lastRound >= FEWEST_SOCKETS && this.lastRound < MOST_SOCKETS) {
            LockSupport.parkNanos(PAUSE);
        }
        this.batch.open();
        try {
            this.lastRound = this.delegate.run(context);
            return this.lastRound;
        } finally {
            this.batch.close();
        }
    }

    @Override
    public void initialize() {
        this.delegate.initialize();
    }

    @Override
    public void prepareToDestroy() {
        this.delegate.prepareToDestroy();
    }

    @Override
    public void destroy() {
        this.delegate.destroy();
    }

    @Override
    public IoRegistration register(IoHandle handle) throws Exception {
        return this.delegate.register(handle);
    }

    @Override
    public void wakeup() {
        this.delegate.wakeup();
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> handleType) {
        return this.delegate.isCompatible(handleType);
    }
}
