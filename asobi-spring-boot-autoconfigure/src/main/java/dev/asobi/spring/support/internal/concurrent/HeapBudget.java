package dev.asobi.spring.support.internal.concurrent;

import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that the waiting events of all of a server's clients may take. Half of it is reserved for them in equal shares, so
 * that slow clients cannot crowd out the rest, and the other half goes to whoever asks first. A client that keeps
 * within its share writes to nothing that is shared.
 */
public final class HeapBudget {

    /** One for the lane, and one for the events that have left it and wait for a routine or a future. */
    private static final int ACCOUNTS_PER_CLIENT = 2;

    private final AtomicLong borrowed = new AtomicLong();

    private final long limit;

    private volatile long share;

    public HeapBudget(long limit) {
        this.limit = limit;
        setClients(1);
    }

    /** Returns the given fraction of the JVM's heap, in bytes, but no more than {@code max}. */
    public static long fractionOfHeap(int divisor, long max) {
        return Math.min(max, Runtime.getRuntime().maxMemory() / divisor);
    }

    public void setClients(int clients) {
        this.share = this.limit / 2 / ACCOUNTS_PER_CLIENT / Math.max(1, clients);
    }

    /** Returns the bytes that are reserved for each account. */
    public long share() {
        return this.share;
    }

    public Account newAccount() {
        return new Account();
    }

    /** Says why an event was dropped. */
    public String whyFull() {
        return String.format(
                Locale.ROOT,
                "this client's events exceed its part of the %,d bytes for all lanes together (asobi.lanes.max-total-size)",
                this.limit);
    }

    /** What one holder of events takes from the budget. It is for one thread at a time. */
    public final class Account {

        private long bytes;

        private long excess;

        /** Not volatile, since only a gauge reads it from another thread, and every event writes it. */
        private int items;

        private Account() {}

        /** Adds bytes, or gives them back if the number is negative. */
        public void add(long delta) {
            this.bytes += delta;
            long excess = Math.max(0, this.bytes - HeapBudget.this.share);
            if (excess != this.excess) {
                HeapBudget.this.borrowed.addAndGet(excess - this.excess);
                this.excess = excess;
            }
        }

        void count(int delta) {
            this.items += delta;
        }

        /** Returns how many items its backlogs hold. On another thread, the number may be slightly out of date. */
        public int items() {
            return this.items;
        }

        HeapBudget budget() {
            return HeapBudget.this;
        }

        boolean isHalfUsed() {
            return this.excess > 0 && HeapBudget.this.borrowed.get() > HeapBudget.this.limit / 4;
        }

        /** Says whether it holds more than its share while the rest of the budget is used up. */
        public boolean isOverLimit() {
            return this.excess > 0 && HeapBudget.this.borrowed.get() > HeapBudget.this.limit / 2;
        }
    }
}
