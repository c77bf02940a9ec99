package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.AsobiFrameTap.Event;
import dev.asobi.spring.client.AsobiFrameTap.Kind;
import dev.asobi.spring.support.internal.ClientEvents;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.ThrottledLog;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Carries events from under the clients' locks to the application's taps, on one lane that is bounded in bytes. */
final class FrameTaps {

    private static final long MAX_BYTES = HeapBudget.fractionOfHeap(8, 32 << 20);

    private static final int EVENT_OVERHEAD_BYTES = 200;

    private static final long SHUTDOWN_TIMEOUT = TimeUnit.SECONDS.toNanos(5);

    private final Supplier<List<AsobiFrameTap>> taps;

    private final BiConsumer<String, Throwable> unhandledFailures;

    private final Scheduler scheduler;

    private final Lane lane;

    private final ThrottledLog log;

    FrameTaps(
            Supplier<List<AsobiFrameTap>> taps,
            BiConsumer<String, Throwable> unhandledFailures,
            ClientEnvironment environment,
            String logPrefix) {
        this.unhandledFailures = unhandledFailures;
        this.taps = taps;
        this.scheduler = environment.scheduler();
        this.lane = new Lane("taps", environment.workers().lanes(), Integer.MAX_VALUE, MAX_BYTES, this.scheduler);
        this.log = new ThrottledLog(LogFactory.getLog(AsobiFrameTap.class), this.scheduler, logPrefix);
    }

    ClientEvents of(AsobiClient client) {
        return new ClientTap(client);
    }

    /** Gives the taps a few seconds to see the last events. */
    void awaitDelivery() {
        this.scheduler.awaitDone(this.lane.last(() -> {}), SHUTDOWN_TIMEOUT);
    }

    private void offer(Event event) {
        String text = event.text();
        ByteBuffer bytes = event.bytes();
        long size =
                EVENT_OVERHEAD_BYTES + ((text != null) ? text.length() : 0) + ((bytes != null) ? bytes.remaining() : 0);
        if (this.lane.offer(() -> deliver(event), size, null) == Backlog.Outcome.FULL) {
            String message = "The frame taps are %d MB behind, and miss frames until they catch up";
            this.log.warn("behind", () -> message.formatted(MAX_BYTES >> 20));
        }
    }

    private void deliver(Event event) {
        try {
            this.taps.get().forEach((tap) -> deliver(event, tap));
        } catch (RuntimeException ex) {
            this.log.error("lookup", () -> "The frame taps could not be created", ex);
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
            offer(new Event(this.client, this.events++, FrameTaps.this.scheduler.instant(), kind, type, text, bytes));
        }
    }
}
