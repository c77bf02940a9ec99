package dev.asobi.spring.client.internal.placement;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The joins that a user has asked for and that have no outcome yet. Those refused only for bad timing are repeated. */
final class UserJoins {

    /** A world can count a player as its own for five seconds after it ends. */
    private static final long[] RETRY_MILLIS = {300, 1500, 4000};

    private static final long SENT = Long.MAX_VALUE;

    private final List<Open> open = new ArrayList<>(0);

    private final Consumer<Effect> effects;

    UserJoins(Consumer<Effect> effects) {
        this.effects = effects;
    }

    boolean isEmpty() {
        return this.open.isEmpty();
    }

    void add(Intent.Join join, long now) {
        this.open.add(new Open(join, now));
    }

    boolean isPending(PlaceType type) {
        return this.open.stream().anyMatch((entry) -> entry.join.request().type() == type);
    }

    /**
     * Sends what is due, in order, and returns when the next is.
     *
     * @param earliest gives the time from which the client is fit for a join
     */
    long send(ToLongFunction<JoinRequest> earliest, long now) {
        for (int i = 0; i < this.open.size(); i++) {
            Open entry = this.open.get(i);
            if (entry.due != SENT) {
                long due = Math.max(entry.due, earliest.applyAsLong(entry.join.request()));
                if (due > now) {
                    return due;
                }
                this.open.set(i, new Open(entry.join, SENT));
                this.effects.accept(new Effect.Send(entry.join.request().message(), entry.join));
            }
        }
        return Long.MAX_VALUE;
    }

    void answered(
            Intent.Join join, @Nullable Frame reply, @Nullable AsobiException failure, boolean mayRetry, long now) {
        if (!this.open.removeIf((entry) -> entry.join.equals(join))) {
            return;
        }
        if (mayRetry && join.retries() < RETRY_MILLIS.length) {
            add(
                    new Intent.Join(join.request(), join.leaveCount(), join.retries() + 1, join.caller()),
                    now + TimeUnit.MILLISECONDS.toNanos(RETRY_MILLIS[join.retries()]));
        } else {
            this.effects.accept(new Effect.Finish(requireNonNull(join.caller()), reply, failure));
        }
    }

    /** Fails the joins that wait to be sent, of one kind or of all. */
    void cancel(@Nullable PlaceType type, AsobiException cause) {
        this.open.removeIf((entry) -> {
            boolean cancelled =
                    entry.due != SENT && (type == null || entry.join.request().type() == type);
            if (cancelled) {
                this.effects.accept(new Effect.Finish(requireNonNull(entry.join.caller()), null, cause));
            }
            return cancelled;
        });
    }

    /** A join, and from when it may be sent. */
    private record Open(Intent.Join join, long due) {}
}
