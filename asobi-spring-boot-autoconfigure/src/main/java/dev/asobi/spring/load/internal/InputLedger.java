package dev.asobi.spring.load.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Measures the ack lag of every world input of one bot, corrected for coordinated omission.
 *
 * <p>The client itself forgets its pending inputs when a socket is lost, and a bot that waits for the server stops sending,
 * so a stall would leave almost no samples. Here an input waits until the bot is served again, and so does each input that
 * the bot would have sent meanwhile at its mean interval. No I/O, and not thread-safe.
 */
final class InputLedger {

    /** Further inputs share an entry, which keeps their number and spreads their times evenly. */
    static final int MAX_ENTRIES = 1024;

    private final Deque<Inputs> waiting = new ArrayDeque<>(4);

    /** Covered by acks that may yet turn out to carry the game's own numbers. */
    private final List<Acknowledged> provisional = new ArrayList<>(0);

    private final MeanInterval intervals = new MeanInterval();

    private final SampleCollector collector;

    private long lastSent;

    private long highestAck = -1;

    private boolean isSending;

    private boolean isInOutage;

    InputLedger(SampleCollector collector) {
        this.collector = collector;
    }

    void sent(long stamp, long now) {
        // The server acks no stamp twice.
        if (stamp <= this.highestAck) {
            return;
        }
        if (this.isSending && !addUnsent(now)) {
            this.intervals.add(now - this.lastSent);
        }
        add(new Inputs(stamp, now, now, 1, 1));
        this.isSending = true;
    }

    /** Adds what a stall has kept the bot from sending, and says whether there was any. */
    private boolean addUnsent(long now) {
        Inputs newest = this.waiting.peekLast();
        long count = (newest != null || this.isInOutage) ? this.intervals.missedIn(now - this.lastSent) : 0;
        if (count > 0) {
            long step = this.intervals.mean();
            long stamp = (newest != null) ? newest.stamp() : -1;
            add(new Inputs(stamp, this.lastSent + step, this.lastSent + count * step, count, 0));
        }
        return count > 0;
    }

    private void add(Inputs inputs) {
        this.waiting.add(
                (this.waiting.size() < MAX_ENTRIES)
                        ? inputs
                        : this.waiting.removeLast().plus(inputs));
        this.lastSent = inputs.last();
    }

    void acknowledged(long seq, boolean isCertain, long now) {
        addUnsent(now);
        this.highestAck = Math.max(this.highestAck, seq);
        for (Iterator<Inputs> each = this.waiting.iterator(); each.hasNext(); ) {
            Inputs inputs = each.next();
            if (inputs.stamp() <= seq) {
                this.provisional.add(new Acknowledged(inputs, now));
                each.remove();
            }
        }
        if (isCertain || this.provisional.size() >= MAX_ENTRIES) {
            recordProvisional();
        }
    }

    /** Notes an ack of a number that was never sent, after which no lower stamp is acknowledged. */
    void strayAck(long seq) {
        this.highestAck = Math.max(this.highestAck, seq);
        this.waiting.removeIf((inputs) -> inputs.stamp() <= seq);
    }

    void gameAcksOwnNumbers() {
        this.waiting.clear();
        this.provisional.clear();
        this.isSending = false;
    }

    /** Notes a change of zone that loses acks on a healthy server too. Only inputs that were already late are recorded. */
    void mayBeLost(long now) {
        if (!this.isInOutage) {
            recordWaiting(MeanInterval.STALL_THRESHOLD, now);
            this.waiting.clear();
        }
    }

    /** Notes that the bot has left its world. If that is for want of a socket, its inputs wait on. */
    void leftWorld(long now) {
        if (!this.isInOutage) {
            end(MeanInterval.STALL_THRESHOLD, now);
        }
    }

    void socketLost(long now) {
        this.lastSent = (this.waiting.isEmpty() && !this.isInOutage) ? now : this.lastSent;
        this.isInOutage = this.isSending;
    }

    /** Notes that the bot has a socket and is where it should be, or no longer tries to be. */
    void outageOver(long now) {
        if (this.isInOutage) {
            end(0, now);
            this.isInOutage = false;
        }
    }

    /** Notes a new socket, whose acks start afresh. */
    void connected() {
        this.highestAck = -1;
    }

    private void end(long minWait, long now) {
        countOverdue(minWait, now);
        this.waiting.clear();
        this.isSending = false;
    }

    /** Counts the inputs that have waited longer than a limit, with their wait so far, and never again. */
    void countOverdue(long limit, long now) {
        recordProvisional();
        this.collector.count(Figure.UNANSWERED, recordWaiting(limit, now));
    }

    /** Returns how many of the inputs that it recorded were really sent. */
    private long recordWaiting(long limit, long now) {
        addUnsent(now);
        long sent = 0;
        Inputs overdue = null;
        while (!this.waiting.isEmpty() && now - this.waiting.getFirst().first() >= limit) {
            Inputs inputs = this.waiting.removeFirst();
            record(inputs, now);
            sent += inputs.sent();
            overdue = (overdue != null) ? overdue.plus(inputs) : inputs;
        }
        if (overdue != null) {
            // An entry of no inputs stays, since the bot is still stalled until that stamp is acknowledged.
            this.waiting.addFirst(new Inputs(overdue.stamp(), overdue.first(), overdue.last(), 0, 0));
        }
        return sent;
    }

    boolean isStalled(long now) {
        Inputs oldest = this.waiting.peekFirst();
        return oldest != null && now - oldest.first() > MeanInterval.STALL_THRESHOLD;
    }

    private void recordProvisional() {
        this.provisional.forEach((entry) -> record(entry.inputs(), entry.at()));
        this.provisional.clear();
    }

    /** Any later ack covers an input, so all of its wait is the server's delay. It goes to the stage that had most of it. */
    private void record(Inputs inputs, long until) {
        long step = (inputs.last() - inputs.first()) / Math.max(1, inputs.count() - 1);
        long wait = until - inputs.first();
        this.collector.forStageAt(until - wait / 2).times(Figure.ACK_LAG, wait, step, inputs.count());
    }

    /**
     * Inputs at even steps from one time to another, which the ack of a stamp covers.
     *
     * @param sent how many of them the bot really sent
     */
    private record Inputs(long stamp, long first, long last, long count, long sent) {

        Inputs plus(Inputs later) {
            return new Inputs(later.stamp, this.first, later.last, this.count + later.count, this.sent + later.sent);
        }
    }

    private record Acknowledged(Inputs inputs, long at) {}
}
