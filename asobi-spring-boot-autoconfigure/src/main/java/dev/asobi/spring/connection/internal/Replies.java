package dev.asobi.spring.connection.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The calls that one socket has sent and the server has not answered, oldest first. */
final class Replies {

    private final Deque<Call> waiting = new ArrayDeque<>(2);

    /** The highest frame number that the server is known to have handled. */
    private long handled = -1;

    void add(Call call) {
        this.waiting.add(call);
    }

    void remove(Call call) {
        this.waiting.remove(call);
    }

    int size() {
        return this.waiting.size();
    }

    @Nullable
    Call take(String cid) {
        for (Iterator<Call> calls = this.waiting.iterator(); calls.hasNext(); ) {
            Call call = calls.next();
            if (Long.toString(call.number).equals(cid)) {
                calls.remove();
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
