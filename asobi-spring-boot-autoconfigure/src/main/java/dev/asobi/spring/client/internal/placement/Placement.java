package dev.asobi.spring.client.internal.placement;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.ratelimit.RateWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the player to where it should be, one join at a time and within the server's limit, and keeps it there.
 * This is the package's entry point: {@link #on} passes each event to {@link Places}, {@link UserJoins}, {@link
 * Channels} or {@link Resumption}, and then does whatever has become due.
 */
public final class Placement {

    public static final long NEVER = Long.MAX_VALUE;

    private final List<Effect> effects = new ArrayList<>(0);

    private final JoinPlan plan;

    private final long probeAfter;

    private final Places places;

    private final UserJoins userJoins;

    private final Channels channels;

    /** The joins that count towards the limit. */
    private final RateWindow joins;

    private final Resumption resumption;

    /** Users who have cancelled a ticket that is still on its way, and so has no id to cancel by. */
    private final List<Caller> cancelling = new ArrayList<>(0);

    private boolean isOpen;

    private boolean isPaused;

    /** Heartbeats sent behind joins that timed out. Until they are answered, another join could be a respawn. */
    private int pendingBarriers;

    private long rejoinAt = NEVER;

    private long deadline = NEVER;

    /**
     * Creates the placement of a client that has no socket yet.
     *
     * @param probeAfter how long a place may be silent before it is probed
     * @param joinsPerMinute zero for no limit
     */
    public Placement(JoinPlan plan, Duration probeAfter, int joinsPerMinute, RandomGenerator random) {
        Consumer<Effect> effects = this.effects::add;
        this.plan = plan;
        this.probeAfter = probeAfter.toNanos();
        JoinLimit limit = new JoinLimit(joinsPerMinute);
        this.joins = limit.window;
        this.places = new Places(plan, limit, random, effects);
        this.userJoins = new UserJoins(effects);
        this.channels = new Channels(plan.channels(), random, effects);
        this.resumption = new Resumption(effects);
    }

    /** Says whether a frame of this type can move the player. */
    public static boolean follows(String type) {
        return Places.FOLLOWED.contains(type);
    }

    /** Takes an event, and returns what to do about it. A frame that cannot be read throws, and changes nothing. */
    public List<Effect> on(PlacementEvent event, long now) {
        apply(event, now);
        this.places.followMatchmaker(now);
        this.deadline = advance(now);
        List<Effect> decided = List.copyOf(this.effects);
        this.effects.clear();
        decided.forEach((effect) -> recordEffect(effect, now));
        return decided;
    }

    /** Notes a tick or a match state for the next liveness check. These are too frequent to be an event each. */
    public void recordActivity(PlaceType type) {
        this.places.of(type).setHadActivity(true);
    }

    /** Counts a join towards the limit, and resets the timers of a place that is cleared. */
    private void recordEffect(Effect effect, long now) {
        if (effect instanceof Effect.Send send && isCounted(send)) {
            this.joins.record(now);
        } else if (effect instanceof Effect.Clear clear && clear.type() == PlaceType.WORLD) {
            this.rejoinAt = NEVER;
        } else if (effect instanceof Effect.Clear clear) {
            this.places.of(clear.type()).setHadActivity(false);
        }
    }

    private static boolean isCounted(Effect.Send send) {
        return (send.intent() instanceof Intent.Join join)
                ? isLimited(join)
                : send.message().type().equals("match.join");
    }

    private static boolean isLimited(Intent.Join join) {
        return join.request().type() != PlaceType.QUEUE;
    }

    private void apply(PlacementEvent event, long now) {
        if (event instanceof PlacementEvent.SocketOpened opened) {
            if (!opened.samePlayer()) {
                this.places.all.forEach(Place::forget);
            }
            this.isOpen = true;
            this.resumption.socketOpened(now + this.plan.resumeWait().toNanos());
            this.places.socketOpened(now);
        } else if (event instanceof PlacementEvent.SocketLost lost) {
            socketLost(lost.cause());
        } else if (event instanceof PlacementEvent.Received received) {
            this.places.received(received.frame(), null, now);
        } else if (event instanceof PlacementEvent.Answered answered) {
            answered(answered.intent(), answered.reply(), answered.failure(), now);
        } else if (event instanceof PlacementEvent.Heard heard && heard.type() == PlaceType.WORLD) {
            this.places.keyframeReceived(now);
        } else if (event instanceof PlacementEvent.Heard) {
            this.places.match.stateReceived(now);
        } else if (event instanceof PlacementEvent.SelfMissing missing) {
            Duration limit = this.plan.rejoinWhenMissing();
            this.rejoinAt = (limit != null && missing.since() != null) ? missing.since() + limit.toNanos() : NEVER;
        } else if (event instanceof PlacementEvent.ZoneEntered entered) {
            this.channels.setZone(entered.zone());
        } else if (event instanceof PlacementEvent.Paused paused) {
            this.isPaused = paused.isPaused();
        } else if (event instanceof PlacementEvent.Inherited inherited && this.plan.request() == null) {
            this.places.world.inherit(inherited.worldId(), this.plan.ctx(), now);
        } else if (event instanceof PlacementEvent.Due due) {
            check(due, now);
        } else if (event instanceof PlacementEvent.Join join) {
            join(join.request(), join.caller(), now);
        } else if (event instanceof PlacementEvent.Leave leave) {
            leave(this.places.of(leave.type()), leave.ticket(), leave.caller());
        } else if (event instanceof PlacementEvent.Chat chat && chat.join()) {
            this.channels.join(chat.channel(), chat.caller());
        } else if (event instanceof PlacementEvent.Chat chat) {
            this.channels.leave(chat.channel(), chat.caller());
        }
    }

    private void socketLost(@Nullable AsobiException cause) {
        this.isOpen = false;
        this.places.all.forEach(Place::socketLost);
        this.places.finished.stopIgnoringTicks();
        this.channels.socketLost();
        if (cause != null) {
            this.userJoins.cancel(null, cause);
        }
    }

    private void check(PlacementEvent.Due due, long now) {
        this.places.world.check(due.oldestInput(), this.probeAfter, now);
        this.places.match.check(0, this.probeAfter, now);
        this.places.queue.check(0, this.probeAfter, now);
        if (now >= this.rejoinAt && !this.isPaused && this.places.world.isPresent()) {
            this.effects.add(new Effect.Send(PlaceType.WORLD.leave(null), new Intent.Leave(null)));
            this.places.world.lose("the player's entity has been gone for longer than rejoin-when-missing", now);
        }
    }

    private void join(JoinRequest request, Caller caller, long now) {
        this.places.all.forEach(Place::unsuspend);
        this.places.matchRefusal = null;
        this.userJoins.add(
                new Intent.Join(request, this.places.of(request.type()).leaveCount(), 0, caller), now);
    }

    private void leave(Place place, @Nullable String named, Caller caller) {
        String ticket = (named != null) ? named : place.id();
        this.userJoins.cancel(
                place.type, new AsobiException("cancelled", "The join was called off by a later leave or cancel"));
        if (place.type != PlaceType.QUEUE) {
            this.effects.add(new Effect.Send(place.type.leave(null), new Intent.Leave(caller)));
        } else if (named == null && (place.isJoining() || this.userJoins.isPending(PlaceType.QUEUE))) {
            this.cancelling.add(caller);
        } else if (ticket != null) {
            removeTicket(ticket, caller);
        } else {
            this.effects.add(new Effect.Finish(caller, null, null));
        }
        if (named == null || named.equals(place.id())) {
            this.places.leave(place);
        }
    }

    private void removeTicket(String ticket, @Nullable Caller caller) {
        this.effects.add(new Effect.Send(PlaceType.QUEUE.leave(ticket), new Intent.Leave(caller)));
    }

    private void answered(Intent intent, @Nullable Frame reply, @Nullable AsobiException failure, long now) {
        this.pendingBarriers -= (intent instanceof Intent.JoinBarrier && this.pendingBarriers > 0) ? 1 : 0;
        if (failure instanceof AsobiTimeoutException
                && (intent instanceof Intent.Join || intent instanceof Intent.JoinBarrier)
                && this.isOpen) {
            this.pendingBarriers++;
            this.effects.add(new Effect.Send(new Message("session.heartbeat", Map.of()), new Intent.JoinBarrier()));
        }
        if (intent instanceof Intent.Join join) {
            joinAnswered(join, reply, failure, now);
        } else if (intent instanceof Intent.Probe probe) {
            this.places.of(probe.type()).answered(probe, reply, failure, now);
        } else if (intent instanceof Intent.ResumeProbe probe) {
            if (this.resumption.answered(probe, failure, now)) {
                this.places.socketHasPlace(now);
            }
        } else if (intent instanceof Intent.JoinChannel channel) {
            this.channels.answered(channel, failure, isInPlace(), now);
        } else {
            if (intent instanceof Intent.Leave leave && leave.caller() != null) {
                this.effects.add(new Effect.Finish(leave.caller(), reply, failure));
            }
            this.channels.left(intent, failure, now);
        }
    }

    private void joinAnswered(Intent.Join join, @Nullable Frame reply, @Nullable AsobiException failure, long now) {
        JoinRequest request = join.request();
        Place place = this.places.of(request.type());
        boolean isOverruled = join.leaveCount() != place.leaveCount();
        if (reply != null && !isOverruled) {
            this.places.received(reply, request, now);
        } else if (reply != null && place.type == PlaceType.QUEUE) {
            String ticket = reply.payload().as(MatchmakerQueued.class).ticketId();
            removeTicket(ticket, this.cancelling.isEmpty() ? null : this.cancelling.remove(0));
        }
        if (isOverruled && place.type == PlaceType.QUEUE) {
            this.cancelling.forEach((caller) -> this.effects.add(new Effect.Finish(caller, null, null)));
            this.cancelling.clear();
        }
        JoinFailure kind = (failure != null) ? JoinFailure.of(failure) : null;
        if (failure != null && isLimited(join) && JoinFailure.isUncounted(failure)) {
            this.joins.refund();
        }
        if (kind == JoinFailure.FINISHED && place.type == PlaceType.WORLD && join.caller() == null) {
            this.places.finished.ended(false, now);
        }
        boolean isBadTiming = (kind == JoinFailure.HELD_ELSEWHERE && !place.isPresent())
                || (kind == JoinFailure.FULL && !request.isById());
        this.userJoins.answered(join, reply, failure, isBadTiming && !isOverruled, now);
        if (!place.isPresent()) {
            place.joinFailed(join, (failure != null) ? failure : new AsobiException("unknown", "Not admitted"), now);
        }
    }

    /** Does what is due, and returns when the next thing will be. */
    private long advance(long now) {
        long next = this.userJoins.send((request) -> this.places.finished.prepareFor(request, now), now);
        if (!this.isOpen) {
            return next;
        }
        this.places.match.watchSeat(now);
        if (!this.isPaused
                && this.userJoins.isEmpty()
                && this.pendingBarriers == 0
                && this.places.all.stream().noneMatch(Place::isJoining)) {
            next = joinWanted(now);
        }
        followPlace();
        next = Math.min(next, this.channels.advance(now));
        // Twice in each period of silence, so that the probe is at most half a period late.
        long check = now - now % (this.probeAfter / 2) + this.probeAfter / 2;
        boolean isSomewhere = this.places.all.stream().anyMatch(Place::isPresent);
        return Math.min(
                next, isSomewhere ? Math.min(check, this.isPaused ? NEVER : Math.max(now + 1, this.rejoinAt)) : NEVER);
    }

    private long joinWanted(long now) {
        JoinRequest request = this.places.wanted();
        // A new socket would cost the player its seat in a match.
        if (request == null || (this.places.finished.isStillTicking() && this.places.match.isPresent())) {
            return NEVER;
        }
        Place place = this.places.of(request.type());
        // Joining a world that is about to be resumed would respawn the player.
        boolean mayResume = place.type == PlaceType.WORLD || (place.type == PlaceType.QUEUE && place.id() == null);
        boolean mustAsk = mayResume && this.places.mayBeResumed();
        long due = LongStream.of(
                        this.places.finished.prepareFor(request, now),
                        mustAsk ? this.resumption.prepareForJoin(now) : 0,
                        place.state().until(),
                        (place.type == PlaceType.QUEUE) ? 0 : now + this.joins.delay(now))
                .max()
                .orElseThrow();
        if (due > now) {
            return due;
        }
        place.join(request);
        return NEVER;
    }

    /** Tells the channels where the player is, and learns the id of a resumed world if their names need it. */
    private void followPlace() {
        Place world = this.places.world;
        if (world.id() == null && this.channels.needsPlaceId() && !this.places.queue.isPresent()) {
            world.findId();
        }
        // A lost socket keeps its zone for the resume, since a dead player has no entity to tell it again.
        if (this.effects.contains(new Effect.Clear(PlaceType.WORLD))) {
            this.channels.setZone(null);
        }
        this.channels.follow(world.presentId(), this.places.match.presentId(), world.isPresent());
    }

    /** Returns when to send {@link PlacementEvent.Due}, or {@link #NEVER}. */
    public long deadline() {
        return this.deadline;
    }

    /** Returns the zone that the channels are in, if it is known. */
    public @Nullable Zone zone() {
        return this.channels.zone();
    }

    /** Returns the first channel that follows the player's zone, or throws why there is none. */
    public String zoneChannel() {
        return this.channels.zoneChannel();
    }

    public boolean isIn(PlaceType type) {
        return this.places.of(type).isPresent();
    }

    /** Says whether the player is where it should be. */
    public boolean isInPlace() {
        return this.places.wanted() == null && this.places.matchRefusal == null;
    }

    /** Says whether some channels wait for the id of a resumed world, which is being looked for. */
    public boolean isFindingChannels() {
        return this.channels.needsPlaceId()
                && this.places.world.id() == null
                && this.places.world.state() instanceof PlacementState.Probing;
    }

    /** Says whether the ticks that this socket hears are those of a world that has finished. */
    public boolean hearsFinishedWorld() {
        return this.places.finished.isStillTicking();
    }

    /** Says whether the server has answered, at or after a time, that the player is in its world. */
    public boolean isConfirmedSince(long time) {
        return this.places.world.isConfirmedSince(time);
    }

    /** Returns the player's world, or else its match, or else its queue. */
    public @Nullable AsobiPlace current() {
        for (Place place : this.places.all) {
            Membership membership = place.state().membership();
            if (membership != null && place.isPresent()) {
                return new AsobiPlace(place.type.kind, membership.id(), membership.mode());
            }
        }
        return null;
    }

    /** Returns the places that the player is in, is joining, or is to return to. */
    public List<AsobiPlace> commitments() {
        return this.places.all.stream()
                .filter((place) ->
                        place.state().membership() != null || place.isJoining() || this.userJoins.isPending(place.type))
                .map((place) -> new AsobiPlace(place.type.kind, place.id(), null))
                .toList();
    }

    public int joinsLeft(long now) {
        return this.joins.remaining(now);
    }

    /** Says what the player lacks of its place and its channels, if anything. */
    public @Nullable String problem() {
        JoinRequest wanted = this.places.wanted();
        AsobiException matchRefusal = this.places.matchRefusal;
        if (matchRefusal != null) {
            return "matched, but refused by the game, which may want a join.ctx: " + matchRefusal.getMessage();
        }
        if (wanted == null) {
            return this.channels.problem();
        }
        AsobiException refusal = this.places.of(wanted.type()).lastRefusal();
        return "not yet in " + wanted + ((refusal != null) ? ": " + refusal.getMessage() : "");
    }
}
