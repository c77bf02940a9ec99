package dev.asobi.spring.client.internal.placement;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.client.internal.placement.PlacementState.AwaitingResume;
import dev.asobi.spring.client.internal.placement.PlacementState.AwaitingSeat;
import dev.asobi.spring.client.internal.placement.PlacementState.BackingOff;
import dev.asobi.spring.client.internal.placement.PlacementState.In;
import dev.asobi.spring.client.internal.placement.PlacementState.Joining;
import dev.asobi.spring.client.internal.placement.PlacementState.Out;
import dev.asobi.spring.client.internal.placement.PlacementState.Probing;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.WorldList;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The state machine of one kind of place, whose transitions are listed in {@link PlacementState}.
 *
 * <p>The server respawns a player that joins the world that it is in, and does not always say when it has dropped
 * one. So silence never causes a join. It causes a probe, which is a harmless request whose answer shows whether
 * the player is a member: see {@link PlaceType#probe}.
 */
final class Place {

    /** How long a refused rejoin is repeated. The server can hold a dead socket's seat for about a minute. */
    static final long MAX_REJOIN_TIME = TimeUnit.SECONDS.toNanos(90);

    private static final Backoff RETRY_BACKOFF = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(20));

    /** For a seat in another world, which may have just finished. Each try counts as a join, and can make an empty world. */
    private static final Backoff OTHER_SEAT_BACKOFF = new Backoff(Duration.ofMillis(5200), Duration.ofSeconds(30));

    /** For the player's own seat in a full world, which can be held for ever. */
    private static final Backoff OWN_SEAT_BACKOFF = new Backoff(Duration.ofSeconds(40), Duration.ofSeconds(60));

    private static final Backoff RATE_LIMIT_BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(2));

    /** So that a ticket that fails at once is not taken again in a tight loop. */
    private static final Backoff REQUEUE_BACKOFF = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(30));

    /** A match sends ten states a second by default, so this long with none means that the player has no seat. */
    private static final long MATCH_STATE_TIMEOUT = TimeUnit.SECONDS.toNanos(1);

    /** Players that look for a place at once race for its seats, and each round of that race seats some of them. */
    private static final int MAX_SEAT_RACES = 6;

    private static final int FAILURES_BEFORE_WARNING = 3;

    private static final int MAX_CANDIDATES = 32;

    private static final Out OUT = new Out();

    final PlaceType type;

    private final LivenessCheck liveness = new LivenessCheck();

    private final Consumer<Effect> effects;

    private final JoinLimit limit;

    private final RandomGenerator random;

    private PlacementState state = OUT;

    /** How often the user has left this kind of place. A join sent under a lower count has been overruled. */
    private int leaveCount;

    private @Nullable AsobiException lastRefusal;

    /** An earlier place that may answer the probe meant for the matchmaker's match, until that is confirmed. */
    private @Nullable PreviousPlace previous;

    private @Nullable JoinRequest lastRefused;

    private int failures;

    /** The failures that the server counted towards the join limit. */
    private int refusals;

    /** Whether a match's state has come since the client's last join, though the client is in no match. */
    private boolean isSeatHeld;

    /** Whether a tick or state has come since the last liveness check. */
    private boolean hadActivity;

    Place(PlaceType type, JoinLimit limit, RandomGenerator random, Consumer<Effect> effects) {
        this.limit = limit;
        this.type = type;
        this.random = random;
        this.effects = effects;
    }

    PlacementState state() {
        return this.state;
    }

    int leaveCount() {
        return this.leaveCount;
    }

    @Nullable
    AsobiException lastRefusal() {
        return this.lastRefusal;
    }

    void setHadActivity(boolean hadActivity) {
        this.hadActivity = hadActivity;
    }

    /** Says whether a probe has confirmed the player's membership at or after a time. */
    boolean isConfirmedSince(long time) {
        return this.liveness.confirmedAt >= time;
    }

    boolean isPresent() {
        return this.state.isPresent();
    }

    /** Says whether anything but the matchmaker's word shows that the player is in the place. */
    boolean isConfirmed() {
        return isPresent() && this.liveness.isConfirmed && this.previous != PreviousPlace.MATCH;
    }

    /** Says whether a join, or a probe about one, is on its way. */
    boolean isJoining() {
        return this.state instanceof Joining || (this.state instanceof Probing && !isPresent());
    }

    @Nullable
    String id() {
        Membership membership = this.state.membership();
        return (membership != null) ? membership.id() : null;
    }

    @Nullable
    String presentId() {
        return isPresent() ? id() : null;
    }

    /** Returns how to return to the place that the player has lost, if there is one. */
    @Nullable
    JoinRequest rejoinRequest() {
        Membership membership = this.state.membership();
        return (membership != null && !isPresent()) ? membership.rejoinRequest(this.type) : null;
    }

    /** Records that the server has seated the player. After a rejoin, the first request and context are kept. */
    void enter(Membership entered, long now) {
        Membership before = this.state.membership();
        boolean returned = this.type != PlaceType.QUEUE && Objects.equals(id(), entered.id());
        this.state = new In(
                (returned && before != null)
                        ? new Membership(entered.id(), entered.mode(), before.request(), before.ctx(), now)
                        : entered);
        this.liveness.begin(now);
        resetAttempts();
    }

    /** Takes another process's word for where the player is. Unless the server has resumed it there, it is to return. */
    void inherit(@Nullable String id, Map<String, ?> ctx, long now) {
        if (id == null) {
            forget();
        } else {
            Membership membership = new Membership(id, null, null, ctx, now);
            this.state = isPresent() ? new In(membership) : new AwaitingResume(membership);
        }
    }

    /** Probes a place that the matchmaker named, since the server names it even if the game has refused the player. */
    void verify(@Nullable PreviousPlace previous) {
        this.liveness.isConfirmed = false;
        this.previous = previous;
        sendProbe();
    }

    /** Probes for the id of a world that the server resumed, unless that has been tried. */
    void findId() {
        if (this.state instanceof In && id() == null && this.liveness.isUnprobed()) {
            sendProbe();
        }
    }

    /** Gives the place up on the user's word, which overrules the joins that are under way. */
    void leave() {
        this.leaveCount++;
        forget();
    }

    /** Stops joining the configured place, unless the player is in one of this kind or is returning to it. */
    void suspend() {
        if (this.state.membership() == null) {
            this.state = new PlacementState.Suspended();
        }
    }

    void unsuspend() {
        if (this.state instanceof PlacementState.Suspended) {
            this.state = OUT;
        }
    }

    /** Delays the next ticket after one has expired, or has led to so many refusals by the game in a row. */
    void requeueLater(int refusals, long now) {
        if (this.state instanceof Out) {
            // Each refusal by the game has cost a join.
            long delay = Math.max(
                    REQUEUE_BACKOFF.delay(refusals, this.random), this.limit.pauseAfter(refusals, this.random));
            this.state = new BackingOff(null, now + delay);
        }
    }

    /** Gives the place up. */
    void forget() {
        this.state = (this.state instanceof PlacementState.Suspended) ? this.state : OUT;
        resetAttempts();
        this.effects.accept(new Effect.Clear(this.type));
    }

    private void resetAttempts() {
        this.failures = 0;
        this.refusals = 0;
        this.lastRefusal = null;
        this.previous = null;
        this.isSeatHeld = false;
    }

    void socketLost() {
        Membership membership = this.state.membership();
        forget();
        if (membership != null && membership.rejoinRequest(this.type) != null) {
            this.state = new AwaitingResume(membership);
        }
    }

    void socketOpened(long now) {
        if (this.state instanceof AwaitingResume waiting) {
            this.state = new AwaitingResume(waiting.membership().from(now));
        }
    }

    /** Notes that the player is out of a place that it did not leave, and is to return. */
    void lose(String how, long now) {
        Membership membership = requireNonNull(this.state.membership());
        forget();
        if (membership.rejoinRequest(this.type) != null) {
            this.state = new BackingOff(membership.from(now), now);
        }
        this.effects.accept(
                new Effect.SetCause(new AsobiException("place_lost", "Lost the " + this.type + ": " + how)));
        this.effects.accept(
                new Effect.Warn("lost " + this.type, "will enter its %s again: %s".formatted(this.type, how)));
    }

    /** Probes a place that has been silent for too long, and drops a match or ticket that never started. */
    void check(long oldestInput, long probeAfter, long now) {
        if (this.hadActivity) {
            this.hadActivity = false;
            this.liveness.recordActivity(now);
        }
        if (!(this.state instanceof In in)) {
            return;
        }
        boolean overdue = !this.liveness.hasStarted && now - in.membership().since() >= LivenessCheck.MAX_WAIT;
        if (overdue && this.type != PlaceType.WORLD) {
            lose("it has not started, and the server waits only a minute for that", now);
        } else if (this.previous == PreviousPlace.MATCH
                || (this.type != PlaceType.QUEUE && this.liveness.shouldProbe(oldestInput, probeAfter, now))) {
            sendProbe();
        }
    }

    /** Notes a keyframe or a match's state. Outside a match, a state shows that an earlier socket holds a seat. */
    void stateReceived(long now) {
        if (isPresent()) {
            this.liveness.recordActivity(now);
            return;
        }
        this.isSeatHeld = true;
        if (this.state instanceof AwaitingSeat waiting) {
            this.state = new AwaitingSeat(waiting.membership(), now + MATCH_STATE_TIMEOUT);
        }
    }

    /** Tries a full match again once the player's own seat has come free, and gives it up if the seat is another's. */
    void watchSeat(long now) {
        if (!(this.state instanceof AwaitingSeat waiting)) {
            return;
        }
        boolean isQuiet = now >= waiting.until();
        if ((isQuiet && !this.isSeatHeld) || now - waiting.membership().since() >= MAX_REJOIN_TIME) {
            abandon(waiting.membership(), now);
        } else if (isQuiet) {
            this.state = new BackingOff(waiting.membership(), now + this.limit.pauseAfter(this.refusals, this.random));
        }
    }

    /** Asks the server whether the player is in this place or, if its id is not known, which world it is in. */
    private void sendProbe() {
        Membership membership = requireNonNull(this.state.membership());
        sendProbe(membership, membership.id(), List.of());
    }

    private void sendProbe(Membership membership, @Nullable String id, List<String> others) {
        Intent.Probe probe = new Intent.Probe(this.type, id, others);
        this.state = new Probing(membership, probe, isPresent());
        Map<String, ?> filter = (membership.mode() != null) ? Map.of("mode", membership.mode()) : Map.of();
        Message message;
        if (id == null) {
            message = new Message("world.list", filter);
        } else if (this.previous == PreviousPlace.MATCH) {
            // The other match would answer a veto, and its states cannot be told from this one's. A second join resets
            // the player, which costs nothing in a match that has only just been announced.
            message = JoinRequest.byId(this.type, id, membership.ctx()).message();
        } else {
            message = this.type.probe(id);
        }
        this.effects.accept(new Effect.Send(message, probe));
    }

    /** Takes the outcome of a probe. With no id known, it lists the mode's worlds and probes each in turn. */
    void answered(Intent.Probe probe, @Nullable Frame reply, @Nullable AsobiException failure, long now) {
        if (reply != null && this.type == PlaceType.WORLD && probe.id() != null) {
            Message leave =
                    new Message("chat.leave", this.type.probe(probe.id()).payload());
            this.effects.accept(new Effect.Send(leave, new Intent.Housekeeping()));
        }
        if (!(this.state instanceof Probing probing) || probing.probe() != probe) {
            return;
        }
        Membership membership = probing.membership();
        PlaceType.Answer answer = (probe.id() != null) ? read(failure, membership) : PlaceType.Answer.UNKNOWN;
        List<String> others = (probe.id() == null && reply != null) ? candidates(reply) : probe.others();
        if (answer != PlaceType.Answer.MEMBER && !others.isEmpty()) {
            sendProbe(membership, others.get(0), others.subList(1, others.size()));
        } else if (probing.isPresent()) {
            answeredWhilePresent(membership, probe, answer, now);
        } else {
            answeredAfterRefusal(membership, probe, answer, now);
        }
    }

    private PlaceType.Answer read(@Nullable AsobiException failure, Membership membership) {
        if (this.previous == PreviousPlace.MATCH) {
            return PlaceType.answerToJoin(failure);
        }
        if (this.previous == PreviousPlace.WORLD
                && !this.liveness.isConfirmed
                && failure != null
                && failure.reason().equals("vote_not_found")) {
            // A world says this, and so does a running match, which would have sent a state before a later probe.
            return this.liveness.hasProbedSince(membership.since())
                    ? PlaceType.Answer.NOT_MEMBER
                    : PlaceType.Answer.UNKNOWN;
        }
        return this.type.answer(failure);
    }

    private static List<String> candidates(Frame list) {
        return list.payload().as(WorldList.class).worlds().stream()
                .filter((world) -> world.playerCount() > 0)
                .map(WorldInfo::worldId)
                .limit(MAX_CANDIDATES)
                .toList();
    }

    private void answeredWhilePresent(Membership membership, Intent.Probe probe, PlaceType.Answer answer, long now) {
        this.state = new In((answer == PlaceType.Answer.MEMBER) ? membership.withId(probe.id()) : membership);
        if (answer == PlaceType.Answer.MEMBER) {
            this.liveness.confirmed(now);
            this.previous = null;
        } else if (answer == PlaceType.Answer.NOT_MEMBER && membership.id() != null) {
            if (this.previous == PreviousPlace.MATCH) {
                // The client follows one match, and the seat in the earlier one would mislead its next probe too.
                this.effects.accept(new Effect.Send(this.type.leave(null), new Intent.Housekeeping()));
            }
            lose("the server says that the player is not in it", now);
        } else if (membership.id() == null || (this.type == PlaceType.MATCH && this.previous != PreviousPlace.MATCH)) {
            // After three unclear answers, reconnect to find out. A world with no id resumes its players, so that
            // costs nothing, and a server before 0.83.5 stops serving a socket that has probed a dead match.
            if (++this.liveness.unanswered > 2) {
                this.effects.accept(new Effect.ReplaceSocket());
            } else if (this.type == PlaceType.WORLD) {
                this.effects.accept(new Effect.RequestKeyframe());
            }
        }
    }

    private void answeredAfterRefusal(Membership membership, Intent.Probe probe, PlaceType.Answer answer, long now) {
        if (membership.id() == null && answer == PlaceType.Answer.MEMBER) {
            this.state = new BackingOff(membership.withId(probe.id()).from(now), now);
        } else if (membership.id() != null && answer == PlaceType.Answer.NOT_MEMBER) {
            abandon(membership, now);
        } else {
            if (answer != PlaceType.Answer.UNKNOWN) {
                this.lastRefusal = seatHeld(membership, requireNonNull(this.lastRefusal));
            }
            boolean isOwnSeat = answer == PlaceType.Answer.MEMBER;
            backOff(membership, isOwnSeat ? OWN_SEAT_BACKOFF : OTHER_SEAT_BACKOFF, isOwnSeat, now);
        }
    }

    private static AsobiException seatHeld(Membership membership, AsobiException refusal) {
        String where =
                (membership.id() != null) ? "in this world, and counts it towards the limit" : "in another world";
        return new AsobiException(
                refusal.code(),
                refusal.reason(),
                ("The server still holds the player's seat %s. It does so until it notices that the old socket is"
                                + " gone, and for ever if the game sets player_ttl_ms = -1. %s")
                        .formatted(where, refusal.getMessage()),
                refusal.details(),
                null,
                refusal);
    }

    void join(JoinRequest request) {
        Intent.Join join = new Intent.Join(request, this.leaveCount, 0, null);
        this.isSeatHeld = false;
        this.state = new Joining(this.state.membership(), join);
        this.effects.accept(new Effect.Send(request.message(), join));
    }

    /** Decides what follows the failure of the client's own join. */
    void joinFailed(Intent.Join join, AsobiException failure, long now) {
        if (!(this.state instanceof Joining joining) || joining.join() != join) {
            return;
        }
        Membership membership = joining.membership();
        JoinRequest request = join.request();
        JoinFailure kind = JoinFailure.of(failure);
        boolean returning = membership != null && request.isById();
        // Keep reporting the real refusal when a retry of the same join only hits the rate limit.
        if (kind != JoinFailure.RATE_LIMITED || this.lastRefusal == null || !request.equals(this.lastRefused)) {
            this.lastRefusal = failure;
            this.lastRefused = request;
        }
        this.effects.accept(new Effect.SetCause(this.lastRefusal));
        boolean isRace = kind == JoinFailure.FULL && !request.isById() && this.failures < MAX_SEAT_RACES;
        boolean isCounted =
                this.type != PlaceType.QUEUE && kind != JoinFailure.NO_ANSWER && !JoinFailure.isUncounted(failure);
        this.refusals += (isCounted && !isRace) ? 1 : 0;
        if (kind == JoinFailure.RATE_LIMITED) {
            this.state = new BackingOff(membership, now + RATE_LIMIT_BACKOFF.delay(1, this.random));
        } else if (kind == JoinFailure.HELD_ELSEWHERE && !request.isById()) {
            sendProbe(Membership.of(null, request.target(), request, now), null, List.of());
        } else if (membership != null && returning && kind == JoinFailure.FULL && this.type == PlaceType.WORLD) {
            sendProbe();
        } else if (membership != null && returning && kind == JoinFailure.FULL) {
            this.state = new AwaitingSeat(membership, now + MATCH_STATE_TIMEOUT);
        } else if (membership != null && shouldGiveUp(kind, returning, now - membership.since())) {
            abandon(membership, now);
        } else {
            boolean lasting = kind != JoinFailure.NO_ANSWER && kind != JoinFailure.FULL;
            backOff(
                    membership,
                    (kind == JoinFailure.HELD_ELSEWHERE) ? OTHER_SEAT_BACKOFF : RETRY_BACKOFF,
                    lasting && !returning,
                    now);
        }
    }

    private static boolean shouldGiveUp(JoinFailure kind, boolean returning, long tried) {
        return switch (kind) {
            case NO_ANSWER, RATE_LIMITED -> false;
            case GONE, FINISHED, REFUSED_BY_GAME -> returning || tried > MAX_REJOIN_TIME;
            case FULL, HELD_ELSEWHERE, OTHER -> tried > MAX_REJOIN_TIME;
        };
    }

    private void backOff(@Nullable Membership membership, Backoff backoff, boolean warnAtOnce, long now) {
        if (warnAtOnce || this.failures >= FAILURES_BEFORE_WARNING) {
            warn("will keep trying to enter its");
        }
        long delay = backoff.delay(this.failures++, this.random);
        long pause = this.limit.pauseAfter(this.refusals, this.random);
        if (membership != null && membership.id() != null && now - membership.since() <= MAX_REJOIN_TIME) {
            // Shorten the pause, so that the last rejoin is tried just as MAX_REJOIN_TIME runs out.
            pause = Math.min(pause, membership.since() + MAX_REJOIN_TIME + 1 - now);
        }
        this.state = new BackingOff(membership, now + Math.max(delay, pause));
    }

    /** Gives up on one place, in favour of one like it if the player came in by mode. */
    private void abandon(Membership membership, long now) {
        JoinRequest request = membership.request();
        if (this.type != PlaceType.QUEUE && membership.id() != null && request != null && !request.isById()) {
            this.state = new BackingOff(membership.withId(null).from(now), now);
        } else {
            warn("cannot return to its");
            this.state = OUT;
        }
        this.effects.accept(new Effect.SetCause(requireNonNull(this.lastRefusal)));
    }

    private void warn(String what) {
        AsobiException refusal = requireNonNull(this.lastRefusal);
        this.effects.accept(new Effect.Warn(
                "join " + refusal.reason(), "%s %s. %s".formatted(what, this.type, refusal.getMessage())));
    }

    /** A place that the socket was in when the matchmaker named a match. */
    enum PreviousPlace {
        WORLD,
        MATCH
    }
}
