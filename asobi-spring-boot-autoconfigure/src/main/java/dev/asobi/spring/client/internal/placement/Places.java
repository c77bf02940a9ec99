package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.MatchFinished;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.ServerError;
import dev.asobi.spring.protocol.WorldFinished;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.Payload;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The player's world, match and matchmaking queue, and how the server's frames move the player between them. The
 * server lets a player hold one of each at once.
 */
final class Places {

    /** The frames that can move the player. Each has a case in {@link #received}. */
    static final Set<String> FOLLOWED = Set.of(
            "world.joined",
            "world.left",
            "world.finished",
            "match.joined",
            "match.left",
            "match.finished",
            "match.matched",
            "match.matchmaker_expired",
            "match.matchmaker_failed",
            "matchmaker.queued",
            "matchmaker.removed",
            "error");

    final Place world;

    final Place match;

    final Place queue;

    final List<Place> all;

    final FinishedWorld finished;

    /** Why the game refused the player that the matchmaker brought, until a game admits it. */
    @Nullable
    AsobiException matchRefusal;

    private final JoinPlan plan;

    private final Consumer<Effect> effects;

    private @Nullable Place unconfirmed;

    private int matchRefusals;

    /** Whether a keyframe means that the server has resumed the player, or matched it into a world. */
    private boolean mayBeResumed;

    /** Whether this socket has been in a world. Even after a leave, that world gets its vetoes while it has no match. */
    private boolean hasHadWorld;

    Places(JoinPlan plan, JoinLimit limit, RandomGenerator random, Consumer<Effect> effects) {

        this.plan = plan;

        this.effects = effects;
        this.world = new Place(PlaceType.WORLD, limit, random, this::applyToWorld);
        this.match = new Place(PlaceType.MATCH, limit, random, effects);
        this.queue = new Place(PlaceType.QUEUE, limit, random, effects);
        this.all = List.of(this.world, this.match, this.queue);
        this.finished = new FinishedWorld(effects);
    }

    private void applyToWorld(Effect effect) {
        this.mayBeResumed &= !(effect instanceof Effect.Clear);
        this.effects.accept(effect);
    }

    Place of(PlaceType type) {
        return this.all.get(type.ordinal());
    }

    void socketOpened(long now) {
        this.mayBeResumed = true;
        this.hasHadWorld = false;
        this.all.forEach((place) -> place.socketOpened(now));
    }

    boolean mayBeResumed() {
        return this.mayBeResumed;
    }

    /** Notes the server's word that the socket has a place. If that is not a match, it is a resumed world. */
    void socketHasPlace(long now) {
        if (this.mayBeResumed && !this.world.isPresent() && !this.match.isPresent()) {
            keyframeReceived(now);
        }
    }

    /** Returns the next place to enter, or {@code null} if the player is where it should be. */
    @Nullable
    JoinRequest wanted() {
        for (Place place : this.all) {
            JoinRequest rejoinRequest = place.rejoinRequest();
            if (rejoinRequest != null) {
                return rejoinRequest;
            }
        }
        JoinRequest planned = this.plan.request();
        boolean settled = planned == null
                || of(planned.type()).state() instanceof PlacementState.Suspended
                || this.all.stream().anyMatch(this::fulfilsPlan);
        return settled ? null : planned;
    }

    /** Says whether a place is the configured one. What the matchmaker leads to counts as a configured queue. */
    private boolean fulfilsPlan(Place place) {
        JoinRequest planned = this.plan.request();
        Membership membership = place.state().membership();
        return planned != null
                && membership != null
                && (place.type == planned.type()
                        || (planned.type() == PlaceType.QUEUE
                                && (place == this.match || membership.request() == null)));
    }

    /** Gives a place up on the user's word. If it was the configured one, the client stops going back to it. */
    void leave(Place place) {
        JoinRequest planned = this.plan.request();
        boolean suspends =
                planned != null && (fulfilsPlan(place) || (planned.type() == place.type && wanted() != null));
        place.leave();
        this.matchRefusal = null;
        if (planned != null && suspends) {
            of(planned.type()).suspend();
        }
    }

    /** Reads a frame. The request is the join that it answers, if that is known. */
    void received(Frame frame, @Nullable JoinRequest request, long now) {
        Payload payload = frame.payload();
        switch (frame.type()) {
            case "world.joined" -> joined(payload.as(WorldInfo.class), request, now);
            case "match.joined" -> {
                MatchInfo info = payload.as(MatchInfo.class);
                this.effects.accept(new Effect.Clear(PlaceType.MATCH));
                this.match.enter(Membership.of(info.matchId(), info.mode(), request, now), now);
            }
            case "matchmaker.queued" -> {
                String ticket = payload.as(MatchmakerQueued.class).ticketId();
                this.queue.enter(Membership.of(ticket, (request != null) ? request.target() : null, request, now), now);
            }
            case "match.matched" -> matched(payload, now);
            case "world.left" -> leave(this.world);
            case "match.left" -> leave(this.match);
            case "matchmaker.removed" -> leave(this.queue);
            case "world.finished" -> {
                if (ended(this.world, payload.as(WorldFinished.class).worldId()) || !this.world.isPresent()) {
                    this.finished.ended(true, now);
                }
            }
            case "match.finished" ->
                ended(this.match, payload.as(MatchFinished.class).matchId());
            case "match.matchmaker_expired", "match.matchmaker_failed" -> {
                this.queue.forget();
                this.queue.requeueLater(0, now);
            }
            case "error" -> {
                if (frame.cid() == null
                        && this.match.isPresent()
                        && "not_in_match".equals(payload.as(ServerError.class).reason())) {
                    this.match.lose("the server says that the player is not in it", now);
                }
            }
            default -> {}
        }
    }

    private void joined(WorldInfo info, @Nullable JoinRequest request, long now) {
        String held = this.world.id();
        // Joining the world that the player is in brings no keyframes for the zones that it already hears.
        if (!this.world.isPresent() || (held != null && !held.equals(info.worldId()))) {
            applyToWorld(new Effect.Clear(PlaceType.WORLD));
        }
        this.finished.stopIgnoringTicks();
        this.hasHadWorld = true;
        this.world.enter(Membership.of(info.worldId(), info.mode(), request, now), now);
    }

    private void matched(Payload payload, long now) {
        Matched matched = payload.as(Matched.class);
        Membership ticket = this.queue.state().membership();
        String mode = (matched.mode() != null || ticket == null) ? matched.mode() : ticket.mode();
        // The roster's name is the only sign that a world backs the mode. Its keyframes have already come.
        Place place = payload.json().has("player_ids") ? this.world : this.match;
        boolean isSeated = place == this.world && place.isPresent();
        boolean hasOtherMatch =
                place == this.match && place.isPresent() && !matched.matchId().equals(place.id());
        this.hasHadWorld |= place == this.world;
        JoinRequest planned = this.plan.request();
        Map<String, ?> ctx = (planned == null || planned.target().equals(mode)) ? this.plan.ctx() : Map.of();
        this.queue.forget();
        if (!isSeated) {
            this.effects.accept(new Effect.Clear(place.type));
        }
        place.enter(new Membership(matched.matchId(), mode, null, ctx, now), now);
        if (!isSeated) {
            Place.PreviousPlace previousWorld =
                    (place == this.match && this.hasHadWorld) ? Place.PreviousPlace.WORLD : null;
            this.unconfirmed = place;
            place.verify(hasOtherMatch ? Place.PreviousPlace.MATCH : previousWorld);
        }
    }

    private boolean ended(Place place, String id) {
        boolean isOurs = place.state().membership() != null && (place.id() == null || id.equals(place.id()));
        if (isOurs) {
            place.forget();
        }
        return isOurs;
    }

    void keyframeReceived(long now) {
        if (this.world.isPresent()) {
            this.world.stateReceived(now);
        } else if (this.mayBeResumed || this.queue.isPresent()) {
            Membership held = this.world.state().membership();
            this.hasHadWorld = true;
            this.world.enter((held != null) ? held : Membership.of(null, null, null, now), now);
        } else {
            this.effects.accept(new Effect.Clear(PlaceType.WORLD));
        }
    }

    /** Notes whether the place that the matchmaker named has admitted the player, or refused it for good. */
    void followMatchmaker(long now) {
        Place place = this.unconfirmed;
        if (place != null && place.isConfirmed()) {
            this.unconfirmed = null;
            this.matchRefusal = null;
            this.matchRefusals = 0;
        } else if (place != null && place.state().membership() == null) {
            this.unconfirmed = null;
            JoinRequest planned = this.plan.request();
            if (place.lastRefusal() != null && planned != null && planned.type() == PlaceType.QUEUE) {
                this.matchRefusal = place.lastRefusal();
                this.queue.requeueLater(++this.matchRefusals, now);
            }
        }
    }
}
