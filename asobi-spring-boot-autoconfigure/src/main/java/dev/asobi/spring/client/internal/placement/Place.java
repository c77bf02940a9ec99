package dev.asobi.spring.client.internal.placement;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.client.internal.placement.PlacementState.Asking;
import dev.asobi.spring.client.internal.placement.PlacementState.AwaitingResume;
import dev.asobi.spring.client.internal.placement.PlacementState.BackingOff;
import dev.asobi.spring.client.internal.placement.PlacementState.In;
import dev.asobi.spring.client.internal.placement.PlacementState.Joining;
import dev.asobi.spring.client.internal.placement.PlacementState.Out;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.WorldList;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.Backoff;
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

    private static final int QUIET_FAILURES = 3;

    private static final int MOST_CANDIDATES = 32;

    final PlaceType type;

    final Silence silence;

    private final Consumer<Effect> effects;

    private final RandomGenerator random;

    PlacementState state = new Out();

    /** How often the user has left this kind of place. */
    int leaves;

    @Nullable
    AsobiException lastRefusal;

    private int failures;

    Place(PlaceType type, long askAfter, RandomGenerator random, Consumer<Effect> effects) {
        this.type = type;
        this.silence = new Silence(askAfter);
        this.random = random;
        this.effects = effects;
    }

    boolean isPresent() {
        return this.state.isPresent();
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
        this.failures = 0;
        this.lastRefusal = null;
    }

    /** Gives the place up. */
    void forget() {
        this.state = (this.state instanceof PlacementState.Resting) ? this.state : new Out();
        this.failures = 0;
        this.lastRefusal = null;
        this.effects.accept(new Effect.Clear(this.type));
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
        boolean overdue = !this.silence.hasSpoken && now - in.membership().since() >= Silence.LONGEST_WAIT;
        if (overdue && this.type != PlaceType.WORLD) {
            lose("it has not started, and the server waits only a minute for that", now);
        } else if (this.type != PlaceType.QUEUE && this.silence.shouldAsk(oldestInput, now)) {
            ask();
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
        this.effects.accept(
                new Effect.Send((id != null) ? this.type.question(id) : new Message("world.list", filter), question));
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
        PlaceType.Answer answer = (question.id() != null) ? this.type.answer(failure) : PlaceType.Answer.UNKNOWN;
        List<String> others = (question.id() == null && reply != null) ? candidates(reply) : question.others();
        if (answer != PlaceType.Answer.MEMBER && !others.isEmpty()) {
            ask(membership, others.get(0), others.subList(1, others.size()));
        } else if (asking.isPresent()) {
            answeredInside(membership, question, answer, now);
        } else {
            answeredOutside(membership, question, answer, now);
        }
    }

    private static List<String> candidates(Frame list) {
        return list.payload().as(WorldList.class).worlds().stream()
                .filter((world) -> world.playerCount() > 0)
                .map(WorldInfo::worldId)
                .limit(MOST_CANDIDATES)
                .toList();
    }

    private void answeredInside(Membership membership, Intent.Ask question, PlaceType.Answer answer, long now) {
        this.state = new In((answer == PlaceType.Answer.MEMBER) ? membership.withId(question.id()) : membership);
        if (answer == PlaceType.Answer.MEMBER) {
            this.silence.vouched(now);
        } else if (answer == PlaceType.Answer.STRANGER && membership.id() != null) {
            lose("the server says that the player is not in it", now);
        } else if (membership.id() == null || this.type == PlaceType.MATCH) {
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
        this.state = new Joining(this.state.membership(), join);
        this.effects.accept(new Effect.Send(request.message(), join));
    }

    /** Decides what follows the failure of the client's own join. */
    void joinFailed(Intent.Join join, AsobiException failure, long now) {
        if (!(this.state instanceof Joining joining) || joining.join() != join) {
            return;
        }
        this.lastRefusal = failure;
        this.effects.accept(new Effect.Blame(failure));
        Membership membership = joining.membership();
        JoinRequest request = join.request();
        JoinFailure kind = JoinFailure.of(failure);
        boolean returning = membership != null && request.isById();
        if (kind == JoinFailure.RATE_LIMITED) {
            this.state = new BackingOff(membership, now + KEEP_PACE.delay(1, this.random));
        } else if (kind == JoinFailure.HELD_ELSEWHERE && !request.isById()) {
            ask(Membership.of(null, request.target(), request, now), null, List.of());
        } else if (membership != null && returning && kind == JoinFailure.FULL && this.type == PlaceType.WORLD) {
            ask();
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
        this.state = new BackingOff(membership, now + backoff.delay(this.failures++, this.random));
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
}
