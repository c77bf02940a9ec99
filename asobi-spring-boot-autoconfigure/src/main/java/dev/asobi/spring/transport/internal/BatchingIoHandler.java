package dev.asobi.spring.transport.internal;

import dev.asobi.spring.support.internal.concurrent.Batch;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoHandlerContext;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.IoRegistration;

/** Makes each round of reading one {@link Batch}, so that frames that arrived together share a wake-up of the listeners. */
final class BatchingIoHandler implements IoHandler {

    private final Batch batch = new Batch();

    private final IoHandler delegate;

    private BatchingIoHandler(IoHandler delegate) {
        this.delegate = delegate;
    }

    static IoHandlerFactory around(IoHandlerFactory factory) {
        return (executor) -> new BatchingIoHandler(factory.newHandler(executor));
    }

    @Override
    public int run(IoHandlerContext context) {
        this.batch.open();
        try {
            return this.delegate.run(context);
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
