package dev.asobi.spring.load.internal;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.LoadMonitor;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Turns one bot's events into a load run's samples. It tracks each sign-in, connect, call and input from its start, so that
 * one that the server never answers is measured too. Otherwise a stalled server would give few samples, all of them good.
 */
final class BotMonitor implements LoadMonitor {

    private final Map<Figure, Long> waits = new LinkedHashMap<>(4);

    private final List<OpenCall> calls = new ArrayList<>(2);

    private final MeanInterval stateIntervals = new MeanInterval();

    private final SampleCollector collector;

    private final LongSupplier clock;

    private final long heartbeatInterval;

    private final Set<BotMonitor> started;

    private final InputLedger inputs;

    private final TickRate ticks;

    private @Nullable Long lastState;

    private @Nullable Long lostAt;

    /** When the bot first sent a call or opened a socket since the last frame that it received. */
    private @Nullable Long awaitingSince;

    private long lastReceived;

    private boolean isStateGapCounted;

    private boolean isUnreachable;

    private boolean isStopped;

    private boolean isInMatch;

    private boolean isOffline;

    private volatile boolean hasConnected;

    /** Creates a monitor that is a member of {@code started} from its bot's start to its stop. */
    BotMonitor(SampleCollector collector, LongSupplier clock, long heartbeatInterval, Set<BotMonitor> started) {
        this.collector = collector;
        this.clock = clock;
        this.heartbeatInterval = heartbeatInterval;
        this.started = started;
        this.inputs = new InputLedger(collector);
        this.ticks = new TickRate(collector);
    }

    boolean hasConnected() {
        return this.hasConnected;
    }

    /**
     * Counts each wait that is longer than the limit for its figure, with its length so far, and never again. A shorter
     * call counts when it ends, for the stage in which it was sent.
     */
    synchronized void countOverdue(ToLongFunction<Figure> limits) {
        long now = now();
        for (Figure figure : List.copyOf(this.waits.keySet())) {
            if (now - this.waits.getOrDefault(figure, now) >= limits.applyAsLong(figure)) {
                finish(figure);
            }
        }
        for (OpenCall call : List.copyOf(this.calls)) {
            if (now - call.since() >= limits.applyAsLong(call.figure())) {
                this.calls.remove(call);
                unanswered(call, now);
            }
        }
        countTickSilence(now);
        this.inputs.countOverdue(limits.applyAsLong(Figure.ACK_LAG), now);
        if (countMissedStates(now)) {
            this.lastState = now;
            this.isStateGapCounted = true;
        }
        countMissedHeartbeats(now);
    }

    /** Says whether the bot cannot reach the server, or has heard nothing for a second although an answer is due. */
    synchronized boolean isInOutage() {
        long now = now();
        Long since = this.awaitingSince;
        Long state = this.lastState;
        boolean isOverdue = (since != null && now - since > MeanInterval.STALL_THRESHOLD)
                || (state != null && this.stateIntervals.missedIn(now - state) > 0)
                || this.inputs.isStalled(now);
        return this.lostAt != null
                || this.isUnreachable
                || (isOverdue && now - this.lastReceived > MeanInterval.STALL_THRESHOLD);
    }

    @Override
    public synchronized void attemptStarted(boolean signsIn) {
        this.started.add(this);
        this.isStopped = false;
        if (signsIn) {
            this.waits.putIfAbsent(Figure.SIGN_IN, now());
        }
    }

    @Override
    public synchronized void signedIn() {
        finish(Figure.SIGN_IN);
    }

    @Override
    public synchronized void socketOpening() {
        this.waits.putIfAbsent(Figure.CONNECT, now());
        startAwaiting();
    }

    private void startAwaiting() {
        if (this.awaitingSince == null) {
            this.awaitingSince = now();
        }
    }

    @Override
    public synchronized void attemptFailed(Throwable cause) {
        this.awaitingSince = null;
        this.isUnreachable = isNoAnswer(cause);
        this.collector.count(Figure.FAILED_CONNECTS, this.isUnreachable ? Measurements.NO_ANSWER : reason(cause), 1);
    }

    private static String reason(Throwable failure) {
        return (failure instanceof AsobiException asobi)
                ? asobi.reason()
                : failure.getClass().getSimpleName();
    }

    private static boolean isNoAnswer(@Nullable Throwable failure) {
        return failure instanceof AsobiTimeoutException || failure instanceof AsobiConnectionException;
    }

    private void connected(long now) {
        finish(Figure.CONNECT);
        countMissedHeartbeats(now);
        this.inputs.connected();
        this.lostAt = null;
        this.hasConnected = true;
    }

    private void finish(Figure figure) {
        Long since = this.waits.remove(figure);
        if (since != null) {
            this.collector.forStageAt(since).time(figure, now() - since);
        }
    }

    @Override
    public synchronized void socketLost() {
        long now = now();
        this.collector.count(Figure.RECONNECTS, 1);
        this.inputs.socketLost(now);
        this.lostAt = now;
        this.isOffline = true;
    }

    @Override
    public synchronized void placed(boolean inPlace, boolean inMatch) {
        this.isInMatch = inMatch;
        if (inPlace) {
            this.isOffline = false;
            this.inputs.outageOver(now());
        }
        if (!inMatch && !this.isOffline) {
            countMissedStates(now());
            this.lastState = null;
        }
    }

    @Override
    public synchronized void stopped() {
        placed(true, false);
        this.started.remove(this);
        this.isStopped = true;
        this.waits.clear();
        this.calls.clear();
        this.lostAt = null;
    }

    @Override
    public void frameSent(String type, byte[] text, int maskedBytes) {
        this.collector.count(Figure.FRAMES_OUT, 1);
        this.collector.count(Figure.BYTES_OUT, text.length + maskedBytes);
    }

    @Override
    public void frameReceived(@Nullable String type, ByteBuffer content, boolean binary) {
        if (type != null) {
            frameReceived(type, content.remaining());
        }
    }

    synchronized void frameReceived(String type, int bytes) {
        this.collector.count(Figure.FRAMES_IN, 1);
        this.collector.count(Figure.BYTES_IN, bytes);
        this.lastReceived = now();
        this.awaitingSince = null;
        this.isUnreachable = false;
        switch (type) {
            case "session.connected" -> connected(now());
            case "match.state" -> matchState(now());
            case "matchmaker.queued" -> this.waits.putIfAbsent(Figure.TIME_TO_MATCH, now());
            case "matchmaker.removed" -> this.waits.remove(Figure.TIME_TO_MATCH);
            case "match.matched" -> finish(Figure.TIME_TO_MATCH);
            case "match.matchmaker_expired", "match.matchmaker_failed" -> {
                finish(Figure.TIME_TO_MATCH);
                refused(type.substring("match.".length()));
            }
            default -> {}
        }
    }

    private void matchState(long now) {
        if (this.isInMatch) {
            Long last = this.lastState;
            if (last != null && !countMissedStates(now) && !this.isStateGapCounted) {
                this.collector.time(Figure.STATE_INTERVAL, now - last);
                this.stateIntervals.add(now - last);
            }
            this.lastState = now;
            this.isStateGapCounted = false;
        }
    }

    /** One long interval would hide among many short ones, so each state that was due in it counts. */
    private boolean countMissedStates(long now) {
        long gap = (this.lastState != null) ? now - this.lastState : 0;
        long missed = this.stateIntervals.missedIn(gap);
        this.collector.times(Figure.STATE_INTERVAL, gap, this.stateIntervals.mean(), missed);
        return missed > 0;
    }

    private void countMissedHeartbeats(long now) {
        if (this.lostAt != null) {
            long outage = now - this.lostAt;
            this.collector.times(Figure.HEARTBEAT, outage, this.heartbeatInterval, outage / this.heartbeatInterval);
            // The next stage is charged only with its own part of the outage.
            this.lostAt = now;
        }
    }

    @Override
    public synchronized void called(String type, CompletableFuture<?> reply) {
        Figure figure = switch (type) {
            case "session.heartbeat" -> Figure.HEARTBEAT;
            case "rpc.call" -> Figure.RPC;
            case "world.join", "world.create", "world.find_or_create", "match.join", "match.find_or_create" ->
                Figure.JOIN;
            default -> null;
        };
        if (figure != null) {
            OpenCall call = new OpenCall(figure, now());
            this.calls.add(call);
            startAwaiting();
            reply.whenComplete((answer, failure) -> ended(call, failure));
        }
    }

    private synchronized void ended(OpenCall call, @Nullable Throwable failure) {
        if (!this.calls.remove(call)) {
            return;
        }
        if (isNoAnswer(failure)) {
            unanswered(call, now());
        } else if (failure == null || !call.figure().equals(Figure.JOIN)) {
            // A refused join is quick, and would flatter the time that it takes to get in.
            this.collector.forStageAt(call.since()).time(call.figure(), now() - call.since());
        }
    }

    private void unanswered(OpenCall call, long now) {
        SampleCollector stage = this.collector.forStageAt(call.since());
        stage.time(call.figure(), now - call.since());
        stage.count(Figure.UNANSWERED, 1);
    }

    @Override
    public void refused(String reason) {
        this.collector.count(Figure.REFUSALS, reason, 1);
    }

    @Override
    public void frameDropped(DropReason reason) {
        if (reason == DropReason.DISCONNECTED || reason == DropReason.NOT_JOINED || reason == DropReason.OVER_LIMIT) {
            this.collector.count(Figure.DROPPED_INPUTS, 1);
        }
    }

    @Override
    public synchronized void inputSent(long stamp) {
        this.inputs.sent(stamp, now());
    }

    @Override
    public synchronized void inputAcknowledged(long seq, boolean isCertain) {
        this.inputs.acknowledged(seq, isCertain, now());
    }

    @Override
    public synchronized void strayAck(long seq) {
        this.inputs.strayAck(seq);
    }

    @Override
    public synchronized void gameAcksOwnNumbers() {
        this.inputs.gameAcksOwnNumbers();
    }

    @Override
    public synchronized void acksMayBeLost() {
        this.inputs.mayBeLost(now());
    }

    @Override
    public synchronized void worldTicked(long tick) {
        this.ticks.tickReceived(tick, now());
    }

    @Override
    public synchronized void leftWorld() {
        countTickSilence(now());
        this.ticks.leftWorld();
        this.inputs.leftWorld(now());
    }

    private void countTickSilence(long now) {
        if (this.inputs.isStalled(now)) {
            this.ticks.countSilence(now);
        }
    }

    @Override
    public void scheduleDue(boolean skipped) {
        this.collector.count(Measurements.SCHEDULED_RUNS, 1);
        this.collector.count(Figure.SKIPPED_BEATS, skipped ? 1 : 0);
    }

    @Override
    public synchronized void botFailed(String topic, @Nullable Method method, Throwable cause) {
        // Removing a bot fails the calls that its code awaits, which is the run's own doing.
        if (this.isStopped) {
            return;
        }
        String source = (method != null) ? method.getDeclaringClass().getSimpleName() + "." + method.getName() : topic;
        this.collector.count(Figure.BOT_FAILURES, source + " threw " + reason(cause), 1);
    }

    private long now() {
        return this.clock.getAsLong();
    }

    private record OpenCall(Figure figure, long since) {}
}
