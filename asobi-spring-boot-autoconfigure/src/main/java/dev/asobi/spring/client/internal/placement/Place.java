package dev.asobi.spring.client.internal.placement;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.client.internal.placement.PlacementState.Asking;
import dev.asobi.spring.client.internal.placement.PlacementState.AwaitingResume;
import dev.asobi.spring.client.internal.placement.PlacementState.AwaitingSeat;
import dev.asobi.spring.client.internal.placement.PlacementState.BackingOff;
import dev.asobi.spring.client.internal.placement.PlacementState.In;
import dev.asobi.spring.client.internal.placement.PlacementState.Joining;
import dev.asobi.spring.client.internal.placement.PlacementState.Out;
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

/** The state machine of one kind of place. The player is taken to be out of it only on the server's word. */
final class Place {

    /** The server can hold a dead socket's seat for about a minute. */
    static final long WORTH_WAITING = TimeUnit.SECONDS.toNanos(90);

    private static final Backoff RETRY = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(20));

    /** For a seat in another world, which may have just finished. Each try counts as a join, and can make an empty world. */
    private static final Backoff GENTLY = new Backoff(Duration.ofMillis(5200), Duration.ofSeconds(30));

    /** For the player's own seat in a full world, which can be held for ever. */
    private static final Backoff VERY_GENTLY = new Backoff(Duration.ofSeconds(40), Duration.ofSeconds(60));

    private static final Backoff KEEP_PACE = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(2));

    /** A match sends ten states a second by default, so this long with none means that the player has no seat. */
    private static final long LISTEN_FOR_STATES = TimeUnit.SECONDS.toNanos(1);

    /** Players that look for a place at once race for its seats, and each round of that race seats some of them. */
    private static final int RACES_FOR_A_SEAT = 6;

    private static final int QUIET_FAILURES = 3;

    private static final int MAX_CANDIDATES = 32;

    final PlaceType type;

    final LivenessCheck silence;

    private final Consumer<Effect> effects;

    private final JoinLimit limit;

    private final RandomGenerator random;

    PlacementState state = new Out();

    /** How often the user has left this kind of place. */
    int leaves;

    @Nullable
    AsobiException lastRefusal;

    /** What else can answer a veto in place of the match that the matchmaker named, until that is confirmed. */
    @Nullable
    Rival rival;

    private @Nullable JoinRequest lastRefused;

    private int failures;

    /** The failures that the server counted towards the join limit. */
    private int refusals;

    /** Whether a match's state has come since the client's last join, though the client is in no match. */
    private boolean isSeatHeld;

    Place(PlaceType type, long askAfter, JoinLimit limit, RandomGenerator random, Consumer<Effect> effects) {
        this.limit = limit;
        this.type = type;
        this.silence = new LivenessCheck(askAfter);
        this.random = random;
        this.effects = effects;
    }

    boolean isPresent() {
        return this.state.isPresent();
    }

    /** Says whether anything but the matchmaker's word shows that the player is in the place. */
    boolean isConfirmed() {
        return isPresent() && this.silence.isConfirmed && this.rival != Rival.MATCH;
    }

    /** Says whether a join, or a question about one, is on its way. */
    boolean isBusy() {
        return this.state instanceof Joining || (this.state instanceof Asking && !isPresent());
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
    JoinRequest wayBack() {
        Membership membership = this.state.membership();
        return (membership != null && !isPresent()) ? membership.wayBack(this.type) : null;
    }

    void enter(Membership entered, long now) {
        Membership before = this.state.membership();
        boolean returned = this.type != PlaceType.QUEUE && Objects.equals(id(), entered.id());
        this.state = new In(
                (returned && before != null)
                        ? new Membership(entered.id(), entered.mode(), before.request(), before.ctx(), now)
                        : entered);
        this.silence.begin(now);
        startAfresh();
    }

    /** Gives the place up. */
    void forget() {
        this.state = (this.state instanceof PlacementState.Resting) ? this.state : new Out();
        startAfresh();
        this.effects.accept(new Effect.Clear(this.type));
    }

    private void startAfresh() {
        this.failures = 0;
        this.refusals = 0;
        this.lastRefusal = null;
        this.rival = null;
        this.isSeatHeld = false;
    }

    void socketLost() {
        Membership membership = this.state.membership();
        forget();
        if (membership != null && membership.wayBack(this.type) != null) {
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
        if (membership.wayBack(this.type) != null) {
            this.state = new BackingOff(membership.from(now), now);
        }
        this.effects.accept(new Effect.Blame(new AsobiException("place_lost", "Lost the " + this.type + ": " + how)));
        this.effects.accept(
                new Effect.Warn("lost " + this.type, "will enter its %s again: %s".formatted(this.type, how)));
    }

    /** Looks at the place's silence. */
    void check(boolean heard, long oldestInput, long now) {
        if (heard) {
            this.silence.heard(now);
        }
        if (!(this.state instanceof In in)) {
            return;
        }
        boolean overdue = !this.silence.hasSpoken && now - in.membership().since() >= LivenessCheck.MAX_WAIT;
        if (overdue && this.type != PlaceType.WORLD) {
            lose("it has not started, and the server waits only a minute for that", now);
        } else if (this.rival == Rival.MATCH
                || (this.type != PlaceType.QUEUE && this.silence.shouldAsk(oldestInput, now))) {
            ask();
        }
    }

    /** Notes a match's state, which while the client is in no match shows a seat that an earlier socket holds. */
    void stateHeard(long now) {
        if (isPresent()) {
            this.silence.heard(now);
            return;
        }
        this.isSeatHeld = true;
        if (this.state instanceof AwaitingSeat waiting) {
            this.state = new AwaitingSeat(waiting.membership(), now + LISTEN_FOR_STATES);
        }
    }

    /** Tries a full match again once the player's own seat has come free, and gives it up if the seat is another's. */
    void watchSeat(long now) {
        if (!(this.state instanceof AwaitingSeat waiting)) {
            return;
        }
        boolean isQuiet = now >= waiting.until();
        if ((isQuiet && !this.isSeatHeld) || now - waiting.membership().since() >= WORTH_WAITING) {
            abandon(waiting.membership(), now);
        } else if (isQuiet) {
            this.state = new BackingOff(waiting.membership(), now + this.limit.pauseAfter(this.refusals, this.random));
        }
    }

    /** Asks the server whether the player is in this place or, if its id is not known, which world it is in. */
    void ask() {
        Membership membership = requireNonNull(this.state.membership());
        ask(membership, membership.id(), List.of());
    }

    private void ask(Membership membership, @Nullable String id, List<String> others) {
        Intent.Ask question = new Intent.Ask(this.type, id, others);
        this.state = new Asking(membership, question, isPresent());
        Map<String, ?> filter = (membership.mode() != null) ? Map.of("mode", membership.mode()) : Map.of();
        Message message;
        if (id == null) {
            message = new Message("world.list", filter);
        } else if (this.rival == Rival.MATCH) {
            // The other match would answer a veto, and its states cannot be told from this one's. A second join resets
            // the player, which costs nothing in a match that has only just been announced.
            message = JoinRequest.byId(this.type, id, membership.ctx()).message();
        } else {
            message = this.type.question(id);
        }
        this.effects.accept(new Effect.Send(message, question));
    }

    void answered(Intent.Ask question, @Nullable Frame reply, @Nullable AsobiException failure, long now) {
        if (reply != null && this.type == PlaceType.WORLD && question.id() != null) {
            Message leave =
                    new Message("chat.leave", this.type.question(question.id()).payload());
            this.effects.accept(new Effect.Send(leave, new Intent.TidyUp()));
        }
        if (!(this.state instanceof Asking asking) || asking.question() != question) {
            return;
        }
        Membership membership = asking.membership();
        PlaceType.Answer answer = (question.id() != null) ? read(failure, membership) : PlaceType.Answer.UNKNOWN;
        List<String> others = (question.id() == null && reply != null) ? candidates(reply) : question.others();
        if (answer != PlaceType.Answer.MEMBER && !others.isEmpty()) {
            ask(membership, others.get(0), others.subList(1, others.size()));
        } else if (asking.isPresent()) {
            answeredInside(membership, question, answer, now);
        } else {
            answeredOutside(membership, question, answer, now);
        }
    }

    private PlaceType.Answer read(@Nullable AsobiException failure, Membership membership) {
        if (this.rival == Rival.MATCH) {
            return PlaceType.answerToJoin(failure);
        }
        if (this.rival == Rival.WORLD
                && !this.silence.isConfirmed
                && failure != null
                && failure.reason().equals("vote_not_found")) {
            // A world says this, and so does a running match, which would have sent a state before a later question.
            return this.silence.hasAskedSince(membership.since())
                    ? PlaceType.Answer.STRANGER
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

    private void answeredInside(Membership membership, Intent.Ask question, PlaceType.Answer answer, long now) {
        this.state = new In((answer == PlaceType.Answer.MEMBER) ? membership.withId(question.id()) : membership);
        if (answer == PlaceType.Answer.MEMBER) {
            this.silence.vouched(now);
            this.rival = null;
        } else if (answer == PlaceType.Answer.STRANGER && membership.id() != null) {
            if (this.rival == Rival.MATCH) {
                // The client follows one match, and the seat in the earlier one would mislead its next question too.
                this.effects.accept(new Effect.Send(this.type.leave(null), new Intent.TidyUp()));
            }
            lose("the server says that the player is not in it", now);
        } else if (membership.id() == null || (this.type == PlaceType.MATCH && this.rival != Rival.MATCH)) {
            // A new socket is the last way to ask. A world with no id is one that resumes its players, and a server
            // before 0.83.5 stops serving the socket that asked a dead match.
            if (++this.silence.unanswered > 2) {
                this.effects.accept(new Effect.ReplaceSocket());
            } else if (this.type == PlaceType.WORLD) {
                this.effects.accept(new Effect.AskZone());
            }
        }
    }

    private void answeredOutside(Membership membership, Intent.Ask question, PlaceType.Answer answer, long now) {
        if (membership.id() == null && answer == PlaceType.Answer.MEMBER) {
            this.state = new BackingOff(membership.withId(question.id()).from(now), now);
        } else if (membership.id() != null && answer == PlaceType.Answer.STRANGER) {
            abandon(membership, now);
        } else {
            if (answer != PlaceType.Answer.UNKNOWN) {
                this.lastRefusal = seatHeld(membership, requireNonNull(this.lastRefusal));
            }
            boolean isOwnSeat = answer == PlaceType.Answer.MEMBER;
            backOff(membership, isOwnSeat ? VERY_GENTLY : GENTLY, isOwnSeat, now);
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
        Intent.Join join = new Intent.Join(request, this.leaves, 0, null);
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
        // The limit says nothing new about a join that the game has refused.
        if (kind != JoinFailure.RATE_LIMITED || this.lastRefusal == null || !request.equals(this.lastRefused)) {
            this.lastRefusal = failure;
            this.lastRefused = request;
        }
        this.effects.accept(new Effect.Blame(this.lastRefusal));
        boolean isRace = kind == JoinFailure.FULL && !request.isById() && this.failures < RACES_FOR_A_SEAT;
        boolean isCounted =
                this.type != PlaceType.QUEUE && kind != JoinFailure.NO_ANSWER && !JoinFailure.isUncounted(failure);
        this.refusals += (isCounted && !isRace) ? 1 : 0;
        if (kind == JoinFailure.RATE_LIMITED) {
            this.state = new BackingOff(membership, now + KEEP_PACE.delay(1, this.random));
        } else if (kind == JoinFailure.HELD_ELSEWHERE && !request.isById()) {
            ask(Membership.of(null, request.target(), request, now), null, List.of());
        } else if (membership != null && returning && kind == JoinFailure.FULL && this.type == PlaceType.WORLD) {
            ask();
        } else if (membership != null && returning && kind == JoinFailure.FULL) {
            this.state = new AwaitingSeat(membership, now + LISTEN_FOR_STATES);
        } else if (membership != null && isHopeless(kind, returning, now - membership.since())) {
            abandon(membership, now);
        } else {
            boolean lasting = kind != JoinFailure.NO_ANSWER && kind != JoinFailure.FULL;
            backOff(membership, (kind == JoinFailure.HELD_ELSEWHERE) ? GENTLY : RETRY, lasting && !returning, now);
        }
    }

    private static boolean isHopeless(JoinFailure kind, boolean returning, long tried) {
        return switch (kind) {
            case NO_ANSWER, RATE_LIMITED -> false;
            case GONE, FINISHED, BARRED -> returning || tried > WORTH_WAITING;
            case FULL, HELD_ELSEWHERE, OTHER -> tried > WORTH_WAITING;
        };
    }

    private void backOff(@Nullable Membership membership, Backoff backoff, boolean warnAtOnce, long now) {
        if (warnAtOnce || this.failures >= QUIET_FAILURES) {
            warn("will keep trying to enter its");
        }
        long delay = backoff.delay(this.failures++, this.random);
        long pause = this.limit.pauseAfter(this.refusals, this.random);
        if (membership != null && membership.id() != null && now - membership.since() <= WORTH_WAITING) {
            // The last try of a return is made on time.
            pause = Math.min(pause, membership.since() + WORTH_WAITING + 1 - now);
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
            this.state = new Out();
        }
        this.effects.accept(new Effect.Blame(requireNonNull(this.lastRefusal)));
    }

    private void warn(String what) {
        AsobiException refusal = requireNonNull(this.lastRefusal);
        this.effects.accept(new Effect.Warn(
                "join " + refusal.reason(), "%s %s. %s".formatted(what, this.type, refusal.getMessage())));
    }

    /** A place that the socket was in when the matchmaker named a match. */
    enum Rival {
        WORLD,
        MATCH
    }
}
