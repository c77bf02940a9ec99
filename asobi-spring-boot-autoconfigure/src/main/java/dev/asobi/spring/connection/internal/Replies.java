package dev.asobi.spring.connection.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls that one socket has sent and the server has not answered, oldest first. */
final class Replies {

    private static final int MAX_OVERDUE = 64;

    private final Deque<Call> waiting = new ArrayDeque<>(2);

    /** Calls that have timed out, and whose answer would still change where the player is. */
    private final List<Call> overdue = new ArrayList<>(0);

    /** The highest frame number that the server is known to have handled. */
    private long handled = -1;

    void add(Call call) {
        this.waiting.add(call);
    }

    void timedOut(Call call) {
        if (this.waiting.remove(call) && call.purpose() != null) {
            this.overdue.add(call);
        }
        if (this.overdue.size() > MAX_OVERDUE) {
            this.overdue.remove(0);
        }
    }

    int size() {
        return this.waiting.size();
    }

    @Nullable
    Call take(String cid) {
        Call call = take(cid, this.waiting);
        return (call != null) ? call : take(cid, this.overdue);
    }

    private @Nullable Call take(String cid, Iterable<Call> from) {
        for (Iterator<Call> calls = from.iterator(); calls.hasNext(); ) {
            Call call = calls.next();
            if (Long.toString(call.number).equals(cid)) {
                calls.remove();
                call.answered = true;
                this.handled = Math.max(this.handled, call.number);
                return call;
            }
        }
        return null;
    }

    /** Returns the number of the oldest call that the server may still be working on, or -1. */
    long oldestUnhandled() {
        for (Call call : this.waiting) {
            if (call.number > this.handled && !call.succeedsSilently()) {
                return call.number;
            }
        }
        return -1;
    }

    boolean newestSucceedsSilently() {
        Call newest = this.waiting.peekLast();
        return newest != null && newest.number > this.handled && newest.succeedsSilently();
    }

    List<Call> takeAll(Predicate<Call> which) {
        List<Call> taken = this.waiting.stream().filter(which).toList();
        this.waiting.removeIf(which);
        return taken;
    }
}
