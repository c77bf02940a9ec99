package dev.asobi.spring.load.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Accounts for every world input of one bot, so that a server that stops answering looks bad and not quiet.
 *
 * <p>The client's own account forgets what a lost socket leaves, and a bot that waits for the server stops sending. Here
 * an input waits until the bot is served again, and so does each input that the bot would have sent meanwhile at its
 * usual pace. No I/O, and not thread-safe.
 */
final class InputLedger {

    /** Further inputs share an entry, which keeps their number and spreads their times evenly. */
    static final int MAX_ENTRIES = 1024;

    private final Deque<Inputs> waiting = new ArrayDeque<>(4);

    /** Settled by acks that may yet turn out to carry the game's own numbers. */
    private final List<Settled> held = new ArrayList<>(0);

    private final Pace pace = new Pace();

    private final SampleCollector tally;

    private long lastSent;

    private long highestAck = -1;

    private boolean isSending;

    private boolean isCutOff;

    InputLedger(SampleCollector tally) {
        this.tally = tally;
    }

    void sent(long stamp, long now) {
        // The server acks no stamp twice.
        if (stamp <= this.highestAck) {
            return;
        }
        if (this.isSending && !addUnsent(now)) {
            this.pace.add(now - this.lastSent);
        }
        add(new Inputs(stamp, now, now, 1, 1));
        this.isSending = true;
    }

    /** Adds what a stall has kept the bot from sending, and says whether there was any. */
    private boolean addUnsent(long now) {
        Inputs newest = this.waiting.peekLast();
        long count = (newest != null || this.isCutOff) ? this.pace.missedIn(now - this.lastSent) : 0;
        if (count > 0) {
            long step = this.pace.usual();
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
                this.held.add(new Settled(inputs, now));
                each.remove();
            }
        }
        if (isCertain || this.held.size() >= MAX_ENTRIES) {
            recordHeld();
        }
    }

    /** Notes an ack of a number that was never sent, after which no lower stamp is acknowledged. */
    void strayAck(long seq) {
        this.highestAck = Math.max(this.highestAck, seq);
        this.waiting.removeIf((inputs) -> inputs.stamp() <= seq);
    }

    void gameAcksOwnNumbers() {
        this.waiting.clear();
        this.held.clear();
        this.isSending = false;
    }

    /** Notes a move that loses acks on a healthy server too. It excuses only what was not late already. */
    void mayBeLost(long now) {
        if (!this.isCutOff) {
            recordWaiting(Pace.STALL, now);
            this.waiting.clear();
        }
    }

    /** Notes that the bot has left its world. If that is for want of a socket, its inputs wait on. */
    void leftWorld(long now) {
        if (!this.isCutOff) {
            end(Pace.STALL, now);
        }
    }

    void socketLost(long now) {
        this.lastSent = (this.waiting.isEmpty() && !this.isCutOff) ? now : this.lastSent;
        this.isCutOff = this.isSending;
    }

    /** Notes that the bot has a socket and is where it should be, or no longer tries to be. */
    void outageOver(long now) {
        if (this.isCutOff) {
            end(0, now);
            this.isCutOff = false;
        }
    }

    /** Notes a new socket, whose acks start afresh. */
    void connected() {
        this.highestAck = -1;
    }

    private void end(long excused, long now) {
        countOverdue(excused, now);
        this.waiting.clear();
        this.isSending = false;
    }

    /** Counts the inputs that have waited longer than a limit, with their wait so far, and never again. */
    void countOverdue(long limit, long now) {
        recordHeld();
        this.tally.count(Figure.UNANSWERED, recordWaiting(limit, now));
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
        return oldest != null && now - oldest.first() > Pace.STALL;
    }

    private void recordHeld() {
        this.held.forEach((settled) -> record(settled.inputs(), settled.at()));
        this.held.clear();
    }

    /** Any later ack settles an input, so all of its wait is the server's delay. It goes to the stage that had most of it. */
    private void record(Inputs inputs, long until) {
        long step = (inputs.last() - inputs.first()) / Math.max(1, inputs.count() - 1);
        long wait = until - inputs.first();
        this.tally.at(until - wait / 2).times(Figure.ACK_LAG, wait, step, inputs.count());
    }

    /**
     * Inputs at even steps from one time to another, which the ack of a stamp settles.
     *
     * @param sent how many of them the bot really sent
     */
    private record Inputs(long stamp, long first, long last, long count, long sent) {

        Inputs plus(Inputs later) {
            return new Inputs(later.stamp, this.first, later.last, this.count + later.count, this.sent + later.sent);
        }
    }

    private record Settled(Inputs inputs, long at) {}
}
