package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.ownership.Election;
import dev.asobi.spring.client.internal.ownership.Election.State;
import dev.asobi.spring.client.internal.ownership.Signal;
import dev.asobi.spring.support.internal.Digests;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Switches one group, the service's own client or a shard of a fleet, between active and standby. It gives the {@link
 * Election} its events and its time, and tells each client's {@link Role} the outcome. Its state belongs to the
 * timer's thread, so its methods can be called under any lock.
 */
public final class Ownership {

    /** How often a handover looks for bots that have become ready or free. */
    private static final long HANDOVER_INTERVAL = TimeUnit.MILLISECONDS.toNanos(50);

    private static final int KEY_LENGTH = 12;

    private static final Log logger = LogFactory.getLog(AsobiClient.class);

    /** By position in the shard. The first is the link. */
    private final Map<Integer, Member> members = new TreeMap<>();

    /** The positions of the bots that have been offered to the successor. */
    private final BitSet free = new BitSet();

    /** Those who wait for the bots that are free to be switched. */
    private final List<CompletableFuture<Void>> handOvers = new ArrayList<>();

    /** By position, the worlds in which this process's policy has left bots that are not switched yet. */
    private final Map<Integer, String> seatsLeft = new TreeMap<>();

    /** The same from another process, until the bots are adopted. */
    private final Map<Integer, String> seatsHeard = new TreeMap<>();

    private final String name;

    private final String key;

    private final long process;

    private final Group group;

    private final Scheduler scheduler;

    private final @Nullable Decider decider;

    private final Election election;

    private State state = State.STARTING;

    private boolean isStopping;

    private boolean isFinishing;

    private boolean mustSendSeats;

    private @Nullable Future<?> timer;

    private volatile long term;

    private volatile @Nullable Runnable farewell;

    private volatile boolean isClosed;

    Ownership(
            String application,
            String name,
            Group group,
            ClientEnvironment environment,
            Duration answerWait,
            @Nullable Decider decider) {
        this.name = name;
        this.key = Digests.of(application + "\n" + name).substring(0, KEY_LENGTH);
        this.process = environment.random().nextLong() >>> 5;
        this.group = group;
        this.scheduler = environment.scheduler();
        this.decider = decider;
        this.election = new Election(
                this.key,
                this.process,
                decider != null,
                answerWait.toNanos(),
                this.scheduler.instant().toEpochMilli(),
                now());
    }

    /** Adds a client that is about to be started, in place of any other at its position. */
    void add(Role role, int position, BooleanSupplier isBusy) {
        post(() -> {
            Member member = new Member(role, position, isBusy);
            this.free.clear(position);
            if (this.members.put(position, member) == null && position == 0) {
                this.election.start(now());
            }
            // Only this one, or the start of a fleet would take the square of its size.
            applyState(member);
            if (position == 0 || this.timer == null && isHandingOver()) {
                advance();
            }
        });
    }

    /** Takes the word of a {@link Decider}. Without the lock, the group stops acting at once. */
    public void lockChanged(boolean isHeld) {
        update(() -> this.election.lockChanged(isHeld, now()));
    }

    CompletableFuture<Void> handOver() {
        return (this.decider != null) ? this.decider.release(this.name).thenCompose(this::handOver) : handOver(false);
    }

    /** @param hasSuccessor whether another process has taken the lock, and so will claim the group */
    private CompletableFuture<Void> handOver(boolean hasSuccessor) {
        if (this.isClosed) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> handedOver = new CompletableFuture<>();
        post(() -> {
            boolean hasStandby = this.election.stopping(now());
            boolean waits = (usesLock() && this.election.state() == State.ACTIVE) ? hasSuccessor : hasStandby;
            // Each busy bot asks again when it is free, and to visit all the bots for each would take the square of
            // their number.
            boolean isNews = !this.isStopping || (waits && this.handOvers.isEmpty());
            this.isStopping = true;
            if (waits) {
                this.handOvers.add(handedOver);
            } else {
                handedOver.complete(null);
            }
            if (isNews) {
                advance();
            }
        });
        return handedOver;
    }

    public void close() {
        if (!this.isClosed) {
            this.isClosed = true;
            Runnable farewell = this.farewell;
            if (farewell != null) {
                farewell.run();
            }
        }
    }

    boolean isClosed() {
        return this.isClosed;
    }

    boolean usesLock() {
        return this.decider != null;
    }

    Signal signal(Signal.Kind kind) {
        return new Signal(this.key, kind, this.process, this.term, new BitSet());
    }

    void linked() {
        update(() -> {
            this.mustSendSeats = true;
            this.election.linked(now());
        });
    }

    void unlinked(boolean gaveUp) {
        update(() -> this.election.unlinked(gaveUp, now()));
    }

    void heard(Signal signal) {
        update(() -> {
            String world = signal.world();
            if (world != null && signal.process() != this.process && this.election.state() != State.STANDBY) {
                signal.busy().stream().forEach((position) -> this.seatsHeard.put(position, world));
            }
            // A newcomer has missed them.
            this.mustSendSeats |= signal.kind() == Signal.Kind.HELLO;
            this.election.heard(signal, now());
        });
    }

    private long now() {
        return this.scheduler.nanoTime();
    }

    private void update(Runnable change) {
        post(() -> {
            change.run();
            advance();
        });
    }

    private void post(Runnable task) {
        this.scheduler.schedule(
                () -> {
                    if (!this.isClosed) {
                        task.run();
                    }
                },
                0);
    }

    private void advance() {
        long now = now();
        // An empty fleet has no link, and takes no part.
        Member link = this.members.get(0);
        this.members.values().removeIf((member) -> member.position != 0 && member.role.isClosed());
        if (link != null) {
            if (this.election.state() == State.STANDBY) {
                enter(State.STANDBY);
                sendSeats(link.role);
            }
            this.election.holding(this.election.state() == State.STANDBY ? busyBots() : null, now);
            this.election.advance(now).forEach(link.role::send);
            this.term = this.election.term();
            enter(this.election.state());
            Signal farewell = this.election.farewell();
            this.farewell = (farewell != null) ? () -> link.role.send(farewell) : null;
        }
        this.members.values().forEach(this::applyState);
        if (this.state == State.STANDBY) {
            completeHandOvers();
        }
        if (this.timer != null) {
            this.timer.cancel(false);
        }
        long deadline = (link != null) ? this.election.deadline() : Election.NEVER;
        deadline = isHandingOver() ? Math.min(deadline, now + HANDOVER_INTERVAL) : deadline;
        this.timer = (deadline != Election.NEVER)
                ? this.scheduler.schedule(() -> update(() -> {}), Math.max(0, deadline - now))
                : null;
    }

    /** The server tells nobody which world a player is in, so the successor has to hear it from this process. */
    private void sendSeats(Role link) {
        if (this.mustSendSeats) {
            this.mustSendSeats = false;
            Map<String, BitSet> worlds = new TreeMap<>();
            this.seatsLeft.forEach((position, world) ->
                    worlds.computeIfAbsent(world, (id) -> new BitSet()).set(position));
            worlds.forEach(
                    (world, bots) -> link.send(new Signal(this.key, Signal.Kind.SEATED, this.process, 0, bots, world)));
        }
    }

    private void enter(State state) {
        if (state == this.state) {
            return;
        }
        if (state == State.STANDBY) {
            logger.info("Standing by for %s, since another process has its players".formatted(this.name));
            this.isFinishing = true;
            this.seatsLeft.putAll(this.group.yielding(!this.election.lacksLock()));
            this.seatsHeard.clear();
            this.mustSendSeats = true;
        } else if (state == State.ACTIVE) {
            if (this.state != State.STARTING) {
                logger.info("Taking over the players of " + this.name);
            }
            this.isFinishing = false;
            this.free.clear();
            if (!this.isStopping) {
                this.group.activated();
            }
            // The successor has gone before it had these.
            this.seatsLeft.forEach(this.group::adopt);
            this.seatsLeft.clear();
        }
        this.state = state;
    }

    private void applyState(Member member) {
        String world = (this.state == State.ACTIVE) ? this.seatsHeard.remove(member.position) : null;
        if (world != null && !member.role.isActing()) {
            member.role.inheritWorld(world);
            this.group.adopt(member.position, world);
        }
        if (this.state == State.STANDBY) {
            member.role.giveWay(!this.election.lacksLock());
            if (!member.role.isActing() && this.seatsLeft.remove(member.position) != null) {
                // Or it would return to that world when this process next takes over.
                member.role.inheritWorld(null);
            }
        } else if (this.state == State.ACTIVE && !this.election.isShared()) {
            member.role.act(true);
        } else if (this.state == State.ACTIVE && this.election.knowsBusyBots()) {
            member.role.takeOver(this.election.round(), this.election.isBusyElsewhere(member.position));
        }
    }

    /** Returns the bots that must finish here, or {@code null} if this process acts for no player. */
    private @Nullable BitSet busyBots() {
        BitSet busy = null;
        for (Member member : this.members.values()) {
            if (member.role.isActing()) {
                busy = (busy != null) ? busy : new BitSet();
                // Once free, a bot may already be connecting in the other process.
                busy.set(member.position, !this.free.get(member.position) && member.isBusy.getAsBoolean());
                this.free.set(member.position, !busy.get(member.position));
            }
        }
        return busy;
    }

    private void completeHandOvers() {
        List<Member> acting = this.members.values().stream()
                .filter((member) -> member.role.isActing())
                .toList();
        if (acting.stream().noneMatch((member) -> this.free.get(member.position))) {
            this.handOvers.forEach((handedOver) -> handedOver.complete(null));
            this.handOvers.clear();
        }
        this.isFinishing &= !acting.isEmpty();
    }

    private boolean isHandingOver() {
        return this.isFinishing
                || (this.state == State.ACTIVE
                        && (this.election.isShared()
                                || this.members.values().stream().anyMatch((member) -> member.role.isJoining())));
    }

    /** What says which process has a group's lock. */
    public interface Decider {

        /** Starts to call {@link Ownership#lockChanged}, in place of any earlier group of that name. */
        void add(String name, Ownership ownership);

        /** Frees a group's lock for good, and says whether another process has taken it. */
        CompletableFuture<Boolean> release(String name);
    }

    /** What a group runs besides its clients. Called on the timer's thread. */
    public interface Group {

        Group NONE = new Group() {};

        /** This process has become the active one. */
        default void activated() {}

        /**
         * Another has, or the lock is lost, so no new work may start here.
         *
         * @return by position, the worlds in which bots are left for the successor
         */
        default Map<Integer, String> yielding(boolean hasSuccessor) {
            return Map.of();
        }

        /** Takes charge of a bot that was left in a world. */
        default void adopt(int position, String worldId) {}
    }

    /** One client's side of the switch. */
    interface Role {

        /** Acts, now that no other process does. */
        void act(boolean redeliver);

        /** Takes the player from another process: connects and joins unless it is busy there, and then sends the switch. */
        void takeOver(int round, boolean isBusyThere);

        /** Stands by, either at the other process's switch or at once. */
        void giveWay(boolean atSwitch);

        /** Takes over the player's seat in a world, or with {@code null} forgets one that is now another process's. */
        void inheritWorld(@Nullable String worldId);

        void send(Signal signal);

        /** Says whether it acts, or has sent the switch after which it will. */
        boolean isActing();

        boolean isJoining();

        boolean isClosed();
    }

    private record Member(Role role, int position, BooleanSupplier isBusy) {}
}
