package dev.asobi.spring.client.internal.ownership;

import dev.asobi.spring.client.internal.ownership.Signal.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this process is the active one for a group: the service's own client, or one shard of a fleet. Events
 * and the time go in, and {@link Signal signals} come out. They travel over one socket, the <em>link</em>, which is the
 * own client's or the shard's first bot's. A standby holds no other socket.
 *
 * <h2>The promise</h2>
 *
 * <ul>
 *   <li>Through a deploy or an orderly stop, each event is handled exactly once. The newer process connects, joins, and
 *       sends each player a {@link Kind#SWITCH}. Both sockets hear it, the older process handles what came before it,
 *       and the newer what comes after. A bot in a match or under a lease switches when that ends.
 *   <li>After a crash, a standby takes over within 16 seconds. The own client's events since the last sign of life are
 *       then handled at least once, marked as redelivered, up to as many as a lane holds. Events that the crashed process
 *       had queued before that sign, and those of a fleet's bots, are handled at most once.
 *   <li>Two processes that can both reach the server are both active for no longer than a round trip.
 *   <li>A process that is alone sends one signal for each group whenever its link connects, and none in between. It
 *       waits 0.4 seconds and four round trips for an answer, and keeps the events of that time. With a standby, each
 *       sends one every four seconds.
 * </ul>
 *
 * <h2>What the server makes impossible</h2>
 *
 * <ul>
 *   <li>It has no lock and no fencing. A process that is frozen, or whose link is cut, acts on until it hears of its
 *       successor. One that answers a newcomer too late overlaps with it by that delay.
 *   <li>It keeps nothing for a player who has no socket, so what is sent while no process is connected is lost.
 *   <li>It writes to a player's sockets one after the other, with no common order. An event from another sender in the
 *       very instant of a switch can fall on different sides of it for the two processes.
 *   <li>A world without {@code player_ttl_ms} respawns a player that joins from a new socket. One with it moves to any
 *       socket that connects, so the active process answers a standby's reconnect with a reconnect of its own.
 *   <li>A release without these signals cannot answer, and its listeners hear them as direct messages.
 * </ul>
 */
public final class Election {

    public static final long NEVER = Long.MAX_VALUE;

    static final long PING_INTERVAL = TimeUnit.SECONDS.toNanos(4);

    /** How long a process may be silent before it counts as crashed. */
    static final long SILENCE = TimeUnit.SECONDS.toNanos(12);

    /** Standbys wait for different parts of this besides, so that one claims first. */
    private static final long SPREAD = TimeUnit.SECONDS.toNanos(3);

    /** How long a live process may take over an answer. */
    private static final long ANSWER_TIMEOUT = TimeUnit.SECONDS.toNanos(2);

    private static final int ROUND_TRIPS = 4;

    private static final long NOBODY = -1;

    private final List<Signal> outbox = new ArrayList<>();

    /** The other processes that still act for some of the players. */
    private final Map<Long, Holder> holders = new HashMap<>();

    private final String group;

    private final long process;

    private final long answerWait;

    private final long epochOffset;

    private final long spread;

    private State state = State.STARTING;

    private long term;

    private long highestTerm;

    /** When the wait of the current state ends. */
    private long timeout;

    private long helloAt;

    private long pingAt = NEVER;

    private long standby = NOBODY;

    private long standbyHeardAt;

    /** Rises whenever the players have to be switched afresh. */
    private int round;

    private @Nullable BitSet holding;

    private boolean isLinked;

    private boolean mustAnnounce = true;

    private boolean isStopping;

    /** Whether locks decide, and this process has none. It then claims nothing, and asks for no sign of life. */
    private boolean lacksLock;

    /**
     * Creates an election, which waits for {@link #start}.
     *
     * @param process a random number of at most 59 bits
     * @param usesLock whether it may not claim until {@link #lockChanged} says so
     * @param answerWait how long to wait for an answer, besides the round trips
     * @param epochMillis the wall clock, which only decides who wins when two active processes meet
     */
    public Election(String group, long process, boolean usesLock, long answerWait, long epochMillis, long now) {
        this.group = group;
        this.process = process;
        this.answerWait = answerWait;
        this.epochOffset = epochMillis - TimeUnit.NANOSECONDS.toMillis(now);
        this.spread = process % SPREAD;
        this.lacksLock = usesLock;
    }

    /** Notes that the link has begun to connect. */
    public void start(long now) {
        this.timeout = now + SILENCE;
    }

    /** Notes whether this process has the group's lock. With it, it takes over as one that has just started does. */
    public void lockChanged(boolean isHeld, long now) {
        if (isHeld && this.lacksLock) {
            this.lacksLock = false;
            this.state = State.STARTING;
            this.mustAnnounce = true;
            this.timeout = now + SILENCE;
            if (this.isLinked) {
                linked(now);
            }
        } else if (!isHeld) {
            this.lacksLock = true;
            if (this.state != State.STANDBY) {
                standBy(now);
            }
        }
    }

    public boolean lacksLock() {
        return this.lacksLock;
    }

    /** Notes that the link has a new socket, and so may have missed signals. */
    public void linked(long now) {
        this.isLinked = true;
        if (this.lacksLock && this.state == State.STARTING) {
            return;
        }
        switch (this.state) {
            case STARTING -> {
                this.helloAt = now;
                this.timeout = now + ANSWER_TIMEOUT;
                send(Kind.HELLO, 0);
            }
            case ACTIVE -> send(Kind.ACTIVE, this.term);
            case STANDBY, CLAIMING -> standBy(now);
        }
    }

    /** Notes that the link has no socket. If it is not trying for one either, the others must not wait for it. */
    public void unlinked(boolean gaveUp, long now) {
        if (this.state == State.STARTING && (gaveUp || this.isLinked)) {
            this.timeout = gaveUp ? now : now + SILENCE;
        }
        this.isLinked = false;
    }

    /** Takes a signal of this group that the link has heard, which can be this process's own. */
    public void heard(Signal signal, long now) {
        if (signal.process() == this.process) {
            echoed(signal, now);
            return;
        }
        switch (signal.kind()) {
            case HELLO -> greeted(now);
            case ACTIVE, SWITCH -> heardActive(signal, now);
            case PING, HOLDING -> pinged(signal, now);
            case OFFER -> {
                if (this.state == State.STANDBY
                        && signal.number() == this.process
                        && !this.isStopping
                        && !this.lacksLock) {
                    this.holders.put(signal.process(), new Holder(null, now));
                    claim(now);
                }
            }
            case GONE -> {
                this.holders.remove(signal.process());
                this.standby = (this.standby == signal.process()) ? NOBODY : this.standby;
            }
            case RESUMED, SEATED -> {}
        }
    }

    private void echoed(Signal signal, long now) {
        if (this.state == State.STARTING && signal.kind() == Kind.HELLO) {
            this.mustAnnounce = false;
            this.timeout = now + this.answerWait + Math.min(ANSWER_TIMEOUT, ROUND_TRIPS * (now - this.helloAt));
        } else if (this.state == State.CLAIMING && signal.kind() == Kind.ACTIVE && signal.number() == this.term) {
            activate();
        }
    }

    private void greeted(long now) {
        if (this.state == State.ACTIVE || this.state == State.CLAIMING) {
            send(Kind.ACTIVE, this.term);
        } else if (this.state == State.STARTING && !this.mustAnnounce) {
            standBy(now);
            this.pingAt = now + PING_INTERVAL;
        } else if (this.state == State.STANDBY) {
            // If nobody answers the newcomer, the active process has crashed, and only a standby has its last events.
            this.timeout = Math.min(this.timeout, now + ANSWER_TIMEOUT + this.spread / 3);
            this.pingAt = (this.holding != null) ? now : now + PING_INTERVAL;
        }
    }

    private void heardActive(Signal signal, long now) {
        this.highestTerm = Math.max(this.highestTerm, signal.number());
        if (this.lacksLock && this.state == State.STARTING) {
            return;
        }
        this.holders.remove(signal.process());
        if (this.state == State.STARTING) {
            this.holders.put(signal.process(), new Holder(null, now));
            claim(now);
        } else if (this.state == State.STANDBY) {
            this.timeout = now + SILENCE + this.spread;
        } else if (signal.outranks(this.term, this.process)) {
            standBy(now);
        } else {
            this.holders.put(signal.process(), new Holder(null, now));
            this.round++;
            send(Kind.ACTIVE, this.term);
        }
    }

    private void pinged(Signal signal, long now) {
        this.standby = signal.process();
        this.standbyHeardAt = now;
        if (signal.kind() == Kind.PING) {
            this.holders.remove(signal.process());
        } else if (this.holders.put(signal.process(), new Holder(signal.busy(), now)) == null) {
            this.round++;
        }
        if (this.state == State.ACTIVE) {
            send(Kind.ACTIVE, this.term);
            offer(now);
        }
    }

    /** Notes which bots this process will not let go yet, or with {@code null} that it acts for no player. */
    public void holding(@Nullable BitSet busy, long now) {
        if (this.state == State.STANDBY && !Objects.equals(busy, this.holding)) {
            this.pingAt = Math.min(this.pingAt, now);
        }
        this.holding = busy;
    }

    /** Notes that the process is stopping, so that it claims no more, and says whether another may take its players. */
    public boolean stopping(long now) {
        boolean isFirst = !this.isStopping;
        this.isStopping = true;
        if (isFirst && this.isLinked && this.state != State.STANDBY) {
            offer(now);
        }
        return this.isLinked && ((this.state == State.STANDBY) ? this.holding != null : hasStandby(now));
    }

    private void offer(long now) {
        if (this.isStopping && hasStandby(now)) {
            send(Kind.OFFER, this.standby);
        }
    }

    private boolean hasStandby(long now) {
        return this.standby != NOBODY && now - this.standbyHeardAt < PING_INTERVAL + ANSWER_TIMEOUT;
    }

    /** Returns the last signal of a process that has stopped, or {@code null} if nobody would hear it. */
    public @Nullable Signal farewell() {
        return (this.isLinked && this.state == State.STANDBY) ? signal(Kind.GONE, 0) : null;
    }

    /** Does what is due, and returns the signals to send over the link. */
    public List<Signal> advance(long now) {
        this.holders.values().removeIf((holder) -> now - holder.heardAt() >= SILENCE);
        if (now >= timeout()) {
            if (this.state == State.STARTING) {
                nextTerm(now);
                activate();
                if (this.mustAnnounce) {
                    send(Kind.ACTIVE, this.term);
                }
            } else {
                claim(now);
            }
        }
        if (now >= pingAt()) {
            this.pingAt = (this.lacksLock && this.holding == null) ? NEVER : now + PING_INTERVAL;
            this.outbox.add(
                    (this.holding != null)
                            ? new Signal(this.group, Kind.HOLDING, this.process, 0, this.holding)
                            : signal(Kind.PING, 0));
        }
        List<Signal> signals = this.isLinked ? List.copyOf(this.outbox) : List.of();
        this.outbox.clear();
        return signals;
    }

    /** Returns when to call {@link #advance} next, or {@link #NEVER}. */
    public long deadline() {
        return this.holders.values().stream()
                .mapToLong((holder) -> holder.heardAt() + SILENCE)
                .reduce(Math.min(timeout(), pingAt()), Math::min);
    }

    private long timeout() {
        if (this.lacksLock) {
            return NEVER;
        }
        return (this.state == State.STARTING || (this.isLinked && !this.isStopping)) ? this.timeout : NEVER;
    }

    private long pingAt() {
        return (this.state == State.STANDBY && this.isLinked) ? this.pingAt : NEVER;
    }

    private void standBy(long now) {
        this.state = State.STANDBY;
        this.timeout = now + SILENCE + this.spread;
        this.pingAt = now;
    }

    /** A claim counts once it has come back, so that a process on a dead socket never acts on it. */
    private void claim(long now) {
        this.state = State.CLAIMING;
        this.timeout = now + PING_INTERVAL;
        nextTerm(now);
        send(Kind.ACTIVE, this.term);
    }

    private void nextTerm(long now) {
        this.term = Math.max(this.highestTerm + 1, this.epochOffset + TimeUnit.NANOSECONDS.toMillis(now));
        this.highestTerm = this.term;
    }

    private void activate() {
        this.state = State.ACTIVE;
        this.timeout = NEVER;
        this.round++;
    }

    private void send(Kind kind, long number) {
        this.outbox.add(signal(kind, number));
    }

    private Signal signal(Kind kind, long number) {
        return new Signal(this.group, kind, this.process, number, new BitSet());
    }

    public State state() {
        return this.state;
    }

    public long term() {
        return this.term;
    }

    /** Returns a number that changes whenever another process may have come to act for this one's players. */
    public int round() {
        return this.round;
    }

    /** Says whether another process still acts for some of the players, so that each has to be switched. */
    public boolean isShared() {
        return !this.holders.isEmpty();
    }

    /** Says whether each of those processes has said which of its bots are busy. */
    public boolean knowsBusyBots() {
        return this.holders.values().stream().allMatch((holder) -> holder.busy() != null);
    }

    /** Says whether another process will not let a bot go yet. */
    public boolean isBusyElsewhere(int position) {
        return this.holders.values().stream()
                .anyMatch((holder) -> holder.busy() != null && holder.busy().get(position));
    }

    /** Where a process stands. */
    public enum State {
        /** It does not know yet whether there is another. */
        STARTING,
        /** It has claimed the group, and waits to hear that claim. */
        CLAIMING,
        ACTIVE,
        /** Another is active. This one finishes with the players that have not been switched yet. */
        STANDBY
    }

    /** Its busy bots are {@code null} until it has named them. */
    private record Holder(@Nullable BitSet busy, long heardAt) {}
}
