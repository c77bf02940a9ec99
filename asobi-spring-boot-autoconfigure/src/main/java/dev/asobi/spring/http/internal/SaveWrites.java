package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.storage.Save;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets one write to a save run at a time, across all the clients of a server. The server compares the version and writes
 * in two steps, so it can accept two simultaneous writes at one version, and lose the first.
 */
final class SaveWrites {

    private final Map<List<String>, CompletableFuture<Void>> latest = new ConcurrentHashMap<>();

    private final Scheduler scheduler;

    SaveWrites(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    Save run(String playerId, String slot, Supplier<Save> write) {
        List<String> save = Arrays.asList(playerId, slot);
        CompletableFuture<Void> done = this.scheduler.newFuture();
        CompletableFuture<Void> previous = this.latest.put(save, done);
        try {
            if (previous != null) {
                // Each write ahead ends within the request timeout. After an interrupt, the write itself fails.
                this.scheduler.awaitDone(previous, TimeUnit.DAYS.toNanos(1));
            }
            return write.get();
        } finally {
            this.latest.remove(save, done);
            done.complete(null);
        }
    }
}
