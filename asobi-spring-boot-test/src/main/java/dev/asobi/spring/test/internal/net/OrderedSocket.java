package dev.asobi.spring.test.internal.net;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Orders one socket's traffic as the real server does: it handles one frame at a time, and what is pushed
 * meanwhile follows the reply.
 */
public final class OrderedSocket {

    /** A socket with more than this held back is cut. */
    private static final long MAX_HELD_BYTES = 64L * 1024 * 1024;

    private final Transport wire;

    /** Holds no more than one read, since reading stops while anything waits here. */
    private final Deque<Supplier<CompletableFuture<?>>> inbox = new ArrayDeque<>();

    private final Deque<Frame> held = new ArrayDeque<>();

    private long heldBytes;

    private @Nullable Frame reply;

    private boolean busy;

    private boolean silent;

    private boolean closing;

    public OrderedSocket(Transport wire) {
        this.wire = wire;
    }

    /** Runs a task after those before it. The next waits for its future, which completes on the server's thread. */
    void enqueue(Supplier<CompletableFuture<?>> task) {
        this.inbox.add(task);
        proceed();
    }

    /** Answers the frame that is being handled. */
    public void reply(Frame frame) {
        this.reply = frame;
    }

    public void push(Frame frame) {
        if (!this.busy && !this.silent) {
            write(frame);
            return;
        }
        this.held.add(frame);
        this.heldBytes += frame.bytes().length;
        if (this.heldBytes > MAX_HELD_BYTES) {
            cut();
        }
    }

    public void setSilent(boolean silent) {
        this.silent = silent;
        proceed();
    }

    public void close(int code, String reason) {
        if (!this.closing) {
            this.closing = true;
            this.wire.close(code, reason);
        }
    }

    public void cut() {
        this.closing = true;
        this.wire.cut();
    }

    private void proceed() {
        while (!this.busy && !this.silent) {
            release();
            Supplier<CompletableFuture<?>> task = this.inbox.poll();
            if (task == null || this.closing || !this.wire.isOpen()) {
                this.inbox.clear();
                break;
            }
            this.busy = true;
            CompletableFuture<?> done = task.get();
            if (done.isDone()) {
                this.busy = false;
            } else {
                done.whenComplete((result, failure) -> {
                    this.busy = false;
                    proceed();
                });
            }
        }
        this.wire.setReading(!this.busy && !this.silent);
    }

    private void release() {
        if (this.reply != null) {
            write(this.reply);
            this.reply = null;
        }
        while (!this.held.isEmpty()) {
            write(this.held.remove());
        }
        this.heldBytes = 0;
    }

    private void write(Frame frame) {
        if (!this.wire.isWritable()) {
            cut();
        } else if (!this.closing) {
            this.wire.write(frame);
        }
    }
}
