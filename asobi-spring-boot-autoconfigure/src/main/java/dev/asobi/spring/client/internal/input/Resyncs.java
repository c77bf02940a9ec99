package dev.asobi.spring.client.internal.input;

import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.Placement;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.connection.internal.Input;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import dev.asobi.spring.support.internal.ratelimit.RateWindow;
import dev.asobi.spring.world.internal.WorldModel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Asks for keyframes until no zone has a gap. The server drops resyncs beyond its limit without an answer, so the
 * client sends at most two in 10.5 seconds, and asks again for a zone that has had no keyframe after two seconds.
 */
public final class Resyncs {

    private static final int PER_WINDOW = 2;

    private static final Duration WINDOW = Duration.ofMillis(10_500);

    private static final long ASK_AGAIN_AFTER = TimeUnit.SECONDS.toNanos(2);

    private static final int MAX_ASKED = 256;

    /** Zones that were asked for although they seem whole. */
    private final List<Zone> asked = new ArrayList<>(0);

    private final Map<Zone, Long> lastSent = new HashMap<>();

    private final Connection connection;

    private final Placement placement;

    private final WorldModel world;

    private final RateLimiter limiter;

    private final RateWindow window;

    /** The timer or the permit that it waits for. */
    private @Nullable Future<?> waiting;

    private boolean awaitsPermit;

    /**
     * Creates the resyncs of one client.
     *
     * @param limiter the limit that all clients share
     */
    public Resyncs(
            Connection connection, Placement placement, WorldModel world, RateLimiter limiter, boolean rateLimited) {
        this.connection = connection;
        this.placement = placement;
        this.world = world;
        this.limiter = limiter;
        this.window = new RateWindow(rateLimited ? PER_WINDOW : 0, WINDOW);
    }

    public void ask(Zone zone) {
        if (this.asked.size() < MAX_ASKED && !this.asked.contains(zone)) {
            this.asked.add(zone);
        }
        advance();
    }

    public void advance() {
        if (this.awaitsPermit
                || (this.asked.isEmpty() && this.world.needingResync().isEmpty())
                || !this.placement.isIn(PlaceType.WORLD)) {
            return;
        }
        stopWaiting();
        long delay = Math.max(this.window.delay(this.connection.now()), (next() == null) ? ASK_AGAIN_AFTER : 0);
        if (delay > 0) {
            this.waiting = this.connection.schedule(delay, this::advance);
            return;
        }
        CompletableFuture<Void> permit =
                this.limiter.acquire(this.connection.group().priority());
        this.waiting = permit;
        this.awaitsPermit = true;
        permit.thenRun(() -> this.connection.schedule(0, () -> {
            if (this.waiting == permit) {
                stopWaiting();
                send();
                advance();
            }
        }));
    }

    private void send() {
        Zone zone = next();
        if (zone != null) {
            long now = this.connection.now();
            this.asked.remove(zone);
            this.lastSent.put(zone, now);
            this.window.record(now);
            Object payload = Map.of("zone", List.of(zone.x(), zone.y()));
            OutgoingFrame frame = new OutgoingFrame("world.resync", payload, this.connection.json());
            this.connection.send(new Input(frame, Input.UNSTAMPED, payload, now));
        }
    }

    /** Returns the zone that has waited longest, so that one which never answers cannot starve the rest. */
    private @Nullable Zone next() {
        Set<Zone> damaged = this.world.needingResync();
        this.lastSent.keySet().retainAll(damaged);
        Zone next = this.asked.isEmpty() ? null : this.asked.get(0);
        long longest = ASK_AGAIN_AFTER;
        for (Zone zone : damaged) {
            Long last = this.lastSent.get(zone);
            long waited = (last != null) ? this.connection.now() - last : Long.MAX_VALUE;
            if (waited >= longest) {
                longest = waited;
                next = zone;
            }
        }
        return next;
    }

    public void reset() {
        this.asked.clear();
        this.lastSent.clear();
        stopWaiting();
    }

    private void stopWaiting() {
        if (this.waiting != null) {
            this.waiting.cancel(false);
        }
        this.waiting = null;
        this.awaitsPermit = false;
    }
}
