package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.SendOptions;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.support.internal.RateWindow;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks for keyframes until every zone is whole. The server refuses in silence, so its limits are kept here. */
final class Resyncs {

    private static final int PER_WINDOW = 2;

    private static final Duration WINDOW = Duration.ofMillis(10_500);

    private static final long ASK_AGAIN_AFTER = TimeUnit.SECONDS.toNanos(2);

    private static final int MOST_ASKED = 256;

    private final Player player;

    private final RateWindow window;

    /** Zones that the user asked for. */
    private final Set<Zone> asked = new LinkedHashSet<>();

    private final Map<Zone, Long> lastSent = new HashMap<>();

    private @Nullable CompletableFuture<Void> turn;

    Resyncs(Player player, ClientSettings settings) {
        this.player = player;
        this.window = new RateWindow(settings.paceResyncs() ? PER_WINDOW : 0, WINDOW);
    }

    void ask(Zone zone) {
        if (this.asked.size() < MOST_ASKED) {
            this.asked.add(zone);
        }
        advance();
    }

    void advance() {
        if (this.turn != null || next() == null || this.window.delay(this.player.connection.now()) > 0) {
            return;
        }
        CompletableFuture<Void> turn =
                this.player.context.resyncs().turn(!this.player.spec.group().isFleet());
        this.turn = turn;
        turn.thenRun(() -> this.player.connection.schedule(0, () -> {
            if (this.turn == turn) {
                this.turn = null;
                send();
                advance();
            }
        }));
    }

    private void send() {
        Zone zone = next();
        if (zone != null) {
            long now = this.player.connection.now();
            this.asked.remove(zone);
            this.lastSent.put(zone, now);
            this.window.record(now);

            this.player.inputs.send(
                    "world.resync", Map.of("zone", List.of(zone.x(), zone.y())), SendOptions.defaults());
        }
    }

    /** Returns the zone that has waited longest, so that one which never answers cannot starve the rest. */
    private @Nullable Zone next() {
        if (!this.player.places.isIn(AsobiPlace.Kind.WORLD)) {
            return null;
        }
        Set<Zone> damaged = this.player.world.needingResync();
        if (!this.lastSent.isEmpty()) {
            this.lastSent.keySet().retainAll(damaged);
        }
        Zone next = this.asked.isEmpty() ? null : this.asked.iterator().next();
        long longest = ASK_AGAIN_AFTER;
        for (Zone zone : damaged) {
            Long last = this.lastSent.get(zone);
            long waited = (last != null) ? this.player.connection.now() - last : Long.MAX_VALUE;
            if (waited >= longest) {
                longest = waited;
                next = zone;
            }
        }
        return next;
    }

    void reset() {
        this.asked.clear();
        this.lastSent.clear();
        if (this.turn != null) {
            this.turn.cancel(false);
            this.turn = null;
        }
    }
}
