package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.RateWindow;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes joins: the user's, and one at a time those that take the client to where it should be. */
final class Reentry {

    private static final long FIRST_DELAY = TimeUnit.MILLISECONDS.toNanos(500);

    private static final long LONGEST_DELAY = TimeUnit.SECONDS.toNanos(15);

    /** The server can hold a dead socket's seat for about a minute. */
    private static final long WORTH_WAITING = TimeUnit.SECONDS.toNanos(90);

    /** A world can count a player as its own for five seconds after it ends. */
    private static final long[] USER_RETRY_MILLIS = {300, 1500, 4000};

    private static final int QUIET_FAILURES = 3;

    private final Player player;

    private final RateWindow joins;

    private @Nullable Future<?> wake;

    private @Nullable AsobiException lastRefusal;

    private @Nullable Kind leaveFirst;

    private CompletableFuture<?> queueing = CompletableFuture.completedFuture(null);

    private int inFlight;

    private int failures;

    private int socket;

    private long notBefore;

    private long resumeUntil;

    Reentry(Player player, ClientSettings settings) {
        this.player = player;
        this.joins = new RateWindow(settings.joinsPerMinute(), Duration.ofMinutes(1));
    }

    void socketOpened() {
        this.notBefore = this.player.connection.now();
        this.resumeUntil = this.notBefore + this.player.spec.plan().resumeWait().toNanos();
        this.failures = 0;
    }

    void socketLost() {
        this.socket++;
        this.leaveFirst = null;
        this.lastRefusal = null;
        cancelWake();
    }

    /** Holds the next join back a little, so that a ticket that fails at once is not taken again in a tight loop. */
    void pause() {
        this.notBefore = this.player.connection.now() + FIRST_DELAY;
    }

    /** Has the next join preceded by a leave, for a place that the server may still count the player in. */
    void leaveFirst(Kind kind) {
        this.leaveFirst = kind;
    }

    @Nullable
    AsobiException lastRefusal() {
        return this.lastRefusal;
    }

    /** Returns what completes once the latest ticket asked for has been granted or refused. */
    CompletableFuture<?> queueing() {
        return this.queueing;
    }

    void advance() {
        cancelWake();
        if (!this.player.connection.isOpen() || this.inFlight > 0) {
            return;
        }
        Entry entry = this.player.places.wanted();
        if (entry == null) {
            this.failures = 0;
            this.lastRefusal = null;
            this.leaveFirst = null;
            return;
        }
        Seat vacated = this.player.places.vacated();
        long delay = delay(entry, vacated);
        if (delay > 0) {
            this.wake = this.player.connection.schedule(delay, this::advance);
            return;
        }
        if (this.leaveFirst != null) {
            this.player.requests.call(Entry.prefix(this.leaveFirst) + ".leave", Map.of(), Places.MAKING_WAY);
            this.leaveFirst = null;
        }
        CompletableFuture<Frame> reply = ask(entry);
        this.inFlight++;
        reply.whenComplete((frame, failure) -> {
            this.inFlight--;
            AsobiException refusal = (AsobiException) failure;
            if (this.player.connection.isOpen()) {
                outcome(entry, vacated, refusal);
                this.player.settle(refusal);
            }
        });
    }

    private long delay(Entry entry, @Nullable Seat vacated) {
        long now = this.player.connection.now();
        // Joining a world that is about to be resumed would respawn the player.
        boolean mayResume = entry.kind() == Kind.WORLD || (entry.kind() == Kind.QUEUE && vacated == null);
        long delay = Math.max(this.notBefore - now, mayResume ? this.resumeUntil - now : 0);
        return Math.max(delay, (entry.kind() == Kind.QUEUE) ? 0 : this.joins.delay(now));
    }

    private void outcome(Entry entry, @Nullable Seat vacated, @Nullable AsobiException refusal) {
        long now = this.player.connection.now();
        if (refusal == null) {
            // A reply that could not be read leaves the same place wanted.
            this.notBefore = entry.equals(this.player.places.wanted()) ? now + LONGEST_DELAY : now;
            return;
        }
        this.lastRefusal = refusal;
        if (isAlreadyJoined(refusal)) {
            this.leaveFirst = Kind.WORLD;
        }
        boolean passing = isPassing(entry, refusal);
        if (vacated != null && !vacated.present && (!passing || now - vacated.since > WORTH_WAITING)) {
            this.player.places.abandon(vacated);
            if (this.player.places.wanted() == null) {
                warn("cannot return to " + entry, refusal);
            }
            return;
        }
        if (!passing || this.failures >= QUIET_FAILURES) {
            warn("will keep trying to enter " + entry, refusal);
        }
        long backOff = Math.min(LONGEST_DELAY, FIRST_DELAY << Math.min(this.failures++, 10));
        this.notBefore = now + this.player.context.environment().random().nextLong(backOff / 2, backOff);
    }

    private void warn(String what, AsobiException refusal) {
        this.player
                .spec
                .group()
                .log()
                .warn(
                        "join " + refusal.reason(),
                        () -> "%s %s. %s".formatted(this.player.spec.name(), what, refusal.getMessage()));
    }

    private static boolean isPassing(Entry entry, AsobiException refusal) {
        return refusal instanceof AsobiTimeoutException
                || isAlreadyJoined(refusal)
                || refusal.reason().equals("join_rate_limited")
                || (isFull(refusal) && (entry.kind() == Kind.MATCH || !entry.isById()));
    }

    private static boolean isAlreadyJoined(AsobiException refusal) {
        return refusal.code().equals("world.already_joined");
    }

    private static boolean isFull(AsobiException refusal) {
        return refusal.reason().endsWith("_full");
    }

    /** Makes a join for the user, and repeats it after the refusals that only mean bad timing. */
    CompletableFuture<Frame> enter(Entry entry) {
        CompletableFuture<Frame> entered = new CompletableFuture<>();
        CompletableFuture<Frame> first = ask(entry);
        this.player.places.stopResting();
        this.inFlight++;
        entered.whenComplete((frame, failure) -> {
            this.inFlight--;
            this.player.settle(null);
        });
        follow(first, entry, 0, entered);
        return entered;
    }

    private void follow(CompletableFuture<Frame> reply, Entry entry, int retries, CompletableFuture<Frame> entered) {
        reply.whenComplete((frame, failure) -> {
            if (failure == null) {
                entered.complete(frame);
            } else if (retries < USER_RETRY_MILLIS.length && isBadTiming(entry, (AsobiException) failure)) {
                int socket = this.socket;
                this.player.connection.schedule(TimeUnit.MILLISECONDS.toNanos(USER_RETRY_MILLIS[retries]), () -> {
                    if (socket == this.socket) {
                        follow(ask(entry), entry, retries + 1, entered);
                    } else {
                        entered.completeExceptionally(failure);
                    }
                });
            } else {
                entered.completeExceptionally(failure);
            }
        });
    }

    /** Leaves a place for the user. It is given up at once, so that the client does not return to it meanwhile. */
    CompletableFuture<Frame> leave(Kind kind) {
        CompletableFuture<Frame> reply = this.player.requests.call(Entry.prefix(kind) + ".leave", Map.of(), kind);
        this.player.places.leave(kind);
        this.player.settle(null);
        return reply;
    }

    private boolean isBadTiming(Entry entry, AsobiException refusal) {
        return (isAlreadyJoined(refusal) && !this.player.places.isIn(Kind.WORLD))
                || (isFull(refusal) && !entry.isById());
    }

    private CompletableFuture<Frame> ask(Entry entry) {
        CompletableFuture<Frame> reply = this.player.requests.call(entry.type(), entry.payload(), entry);
        if (entry.kind() == Kind.QUEUE) {
            this.queueing = reply;
            return reply;
        }
        this.joins.record(this.player.connection.now());
        reply.whenComplete((frame, failure) -> {
            if (failure instanceof AsobiException refusal && isUncounted(refusal)) {
                this.joins.refund(this.player.connection.now());
            }
        });
        return reply;
    }

    private static boolean isUncounted(AsobiException refusal) {
        return refusal.code().endsWith(".not_found")
                || refusal.reason().equals("join_rate_limited")
                || (refusal instanceof AsobiConnectionException lost && !lost.mayHaveRun());
    }

    private void cancelWake() {
        if (this.wake != null) {
            this.wake.cancel(false);
            this.wake = null;
        }
    }
}
