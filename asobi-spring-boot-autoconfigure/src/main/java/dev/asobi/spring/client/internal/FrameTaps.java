package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.AsobiFrameTap.Event;
import dev.asobi.spring.client.AsobiFrameTap.Kind;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Carries events from under the clients' locks to the application's taps, through one queue that is bounded in bytes. */
final class FrameTaps {

    private static final long MAX_BYTES = HeapBudget.fractionOfHeap(8, 32 << 20);

    private static final int EVENT_OVERHEAD_BYTES = 200;

    private static final long SHUTDOWN_TIMEOUT = TimeUnit.SECONDS.toNanos(5);

    private final Backlog<Event> waiting =
            new Backlog<>(Integer.MAX_VALUE, MAX_BYTES, new HeapBudget(Long.MAX_VALUE).newAccount(), (event) -> false);

    private final Supplier<List<AsobiFrameTap>> taps;

    private final BiConsumer<String, Throwable> unhandledFailures;

    private final Scheduler scheduler;

    private final Executor executor;

    private final ThrottledLog log;

    /** Complete whenever no thread is delivering. */
    private CompletableFuture<Void> delivery = CompletableFuture.completedFuture(null);

    private boolean delivering;

    FrameTaps(
            Supplier<List<AsobiFrameTap>> taps,
            BiConsumer<String, Throwable> unhandledFailures,
            ClientEnvironment environment,
            String logPrefix) {
        this.unhandledFailures = unhandledFailures;
        this.taps = taps;
        this.scheduler = environment.scheduler();
        this.executor = environment.workers().lanes();
        this.log = new ThrottledLog(LogFactory.getLog(AsobiFrameTap.class), this.scheduler, logPrefix);
    }

    ClientEvents of(AsobiClient client) {
        return new ClientTap(client);
    }

    /** Gives the taps a few seconds to see the last events. */
    void awaitDelivery() {
        CompletableFuture<Void> current;
        synchronized (this) {
            current = this.delivery;
        }
        this.scheduler.awaitDone(current, SHUTDOWN_TIMEOUT);
    }

    private synchronized boolean offer(Event event) {
        if (this.waiting.offer(event, sizeOf(event), null) == Backlog.Outcome.FULL) {
            return false;
        }
        if (!this.delivering) {
            this.delivering = true;
            this.delivery = CompletableFuture.runAsync(this::deliver, this.executor);
        }
        return true;
    }

    private synchronized @Nullable Event next() {
        Event event = this.waiting.poll();
        this.delivering = event != null;
        return event;
    }

    private void deliver() {
        for (Event event = next(); event != null; event = next()) {
            try {
                for (AsobiFrameTap tap : this.taps.get()) {
                    deliver(event, tap);
                }
            } catch (RuntimeException ex) {
                this.log.error("lookup", () -> "The frame taps could not be created", ex);
            }
        }
    }

    private void deliver(Event event, AsobiFrameTap tap) {
        try {
            tap.tap(event);
        } catch (Throwable ex) {
            String name = tap.getClass().getName();
            this.unhandledFailures.accept(
                    "The frame tap " + name + " failed for " + event.client().name(), ex);
            this.log.error(name, () -> "The frame tap " + name + " failed on " + event, ex);
        }
    }

    private static long sizeOf(Event event) {
        String text = event.text();
        ByteBuffer bytes = event.bytes();
        return EVENT_OVERHEAD_BYTES + ((text != null) ? text.length() : 0) + ((bytes != null) ? bytes.remaining() : 0);
    }

    private final class ClientTap implements ClientEvents {

        private final AsobiClient client;

        private long events;

        ClientTap(AsobiClient client) {
            this.client = client;
        }

        @Override
        public void socketOpened() {
            note(Kind.OPENED, null, null, null);
        }

        @Override
        public void frameSent(String type, byte[] text, int maskedBytes) {
            note(Kind.SENT, type, new String(text, StandardCharsets.UTF_8), null);
        }

        @Override
        public void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {
            byte[] copy = new byte[content.remaining()];
            content.get(content.position(), copy);
            if (binary) {
                note(Kind.RECEIVED, type, null, ByteBuffer.wrap(copy));
            } else {
                note(Kind.RECEIVED, type, new String(copy, StandardCharsets.UTF_8), null);
            }
        }

        @Override
        public void socketClosed(String reason) {
            note(Kind.CLOSED, null, reason, null);
        }

        private void note(Kind kind, @Nullable String type, @Nullable String text, @Nullable ByteBuffer bytes) {
            if (!offer(new Event(
                    this.client, this.events++, FrameTaps.this.scheduler.instant(), kind, type, text, bytes))) {
                FrameTaps.this.log.warn(
                        "behind",
                        () -> "The frame taps are %d MB behind, and miss frames until they catch up"
                                .formatted(MAX_BYTES >> 20));
            }
        }
    }
}
