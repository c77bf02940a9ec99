package dev.asobi.spring.support.internal.concurrent;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue of events that is bounded by their number, by their bytes and by a {@link HeapBudget}. When it is full, the
 * oldest sheddable items make way, and if there are none the new item is refused. An empty backlog takes an item of any
 * size. It is not thread-safe.
 *
 * @param <T> the type of the items
 */
public final class Backlog<T> {

    private final int capacity;

    private final long maxBytes;

    /** Other backlogs of the same client may share it. */
    private final HeapBudget.Account account;

    private final Predicate<? super T> isSheddable;

    private @Nullable Entry<T> head;

    private @Nullable Entry<T> tail;

    private int count;

    private long bytes;

    private int shed;

    private boolean limitedByBudget;

    /** @param isSheddable says whether a later item makes up for the loss of this one */
    public Backlog(int capacity, long maxBytes, HeapBudget.Account account, Predicate<? super T> isSheddable) {
        this.capacity = capacity;
        this.maxBytes = maxBytes;
        this.account = account;
        this.isSheddable = isSheddable;
    }

    /**
     * Adds an item within the limits.
     *
     * @param size the bytes that the item alone keeps alive
     * @param state what it keeps alive together with its neighbours
     */
    public Outcome offer(T item, long size, @Nullable State state) {
        Outcome outcome = Outcome.QUEUED;
        Entry<T> offered = append(item, size, state);
        while (this.tail == offered && this.count > 1 && isOverLimit(this.count)) {
            removeFirstOrLast(this.isSheddable);
            boolean wasShed = this.tail == offered || this.isSheddable.test(item);
            this.shed += wasShed ? 1 : 0;
            outcome = wasShed ? Outcome.SHED : Outcome.FULL;
        }
        return outcome;
    }

    /** Says whether the limits allow another item, for a caller that must know before it can make the item. */
    public boolean hasRoom() {
        return isEmpty() || !isOverLimit(this.count + 1);
    }

    /** Adds an item whatever the limits. */
    public void add(T item, long size) {
        append(item, size, null);
    }

    /** Says whether it has used half of any of its limits. */
    boolean isHalfFull() {
        return this.count > this.capacity / 2 || this.bytes > this.maxBytes / 2 || this.account.isHalfUsed();
    }

    public @Nullable T peek() {
        return (this.head != null) ? this.head.item : null;
    }

    public @Nullable T poll() {
        Entry<T> first = this.head;
        if (first == null) {
            return null;
        }
        unlink(null, first);
        return first.item;
    }

    /** Removes an item, which must be in the backlog. */
    public void remove(T item) {
        removeFirstOrLast(item::equals);
    }

    int size() {
        return this.count;
    }

    public boolean isEmpty() {
        return this.head == null;
    }

    public List<T> toList() {
        List<T> items = new ArrayList<>(this.count);
        for (Entry<T> entry = this.head; entry != null; entry = entry.next) {
            items.add(entry.item);
        }
        return items;
    }

    /** Returns how many items were shed since the last call. One large item can cost many small ones. */
    public int takeShed() {
        int shed = this.shed;
        this.shed = 0;
        return shed;
    }

    /**
     * Returns the reason for the latest refusal, with the properties that would make room. It can be read on any thread.
     *
     * @param subject the start of the sentence, such as "the lane of guard-1 is at its"
     */
    public Supplier<String> whyFull(String subject) {
        if (this.limitedByBudget) {
            return this.account.budget()::whyFull;
        }
        String limit = "%s limit of %d events (asobi.lanes.capacity)"
                + ((this.maxBytes < Long.MAX_VALUE) ? " or of %,d bytes (asobi.lanes.max-size)" : "");
        return () -> String.format(Locale.ROOT, limit, subject, this.capacity, this.maxBytes);
    }

    private boolean isOverLimit(int count) {
        boolean isOverOwnLimit = count > this.capacity || this.bytes > this.maxBytes;
        if (!isOverOwnLimit && !this.account.isOverLimit()) {
            return false;
        }
        this.limitedByBudget = !isOverOwnLimit;
        return true;
    }

    private Entry<T> append(T item, long size, @Nullable State state) {
        Entry<T> last = this.tail;
        Entry<T> entry = new Entry<>(item, size, (state == null && last != null) ? last.state : state);
        this.count++;
        this.account.count(1);
        addBytes(size);
        link(last, entry);
        this.tail = entry;
        return entry;
    }

    /** Removes the first item that matches, or the last item if none does. */
    private void removeFirstOrLast(Predicate<? super T> matches) {
        Entry<T> previous = null;
        Entry<T> entry = Objects.requireNonNull(this.head);
        while (!matches.test(entry.item) && entry.next != null) {
            previous = entry;
            entry = entry.next;
        }
        unlink(previous, entry);
    }

    private void addBytes(long delta) {
        this.bytes += delta;
        this.account.add(delta);
    }

    private void unlink(@Nullable Entry<T> previous, Entry<T> entry) {
        this.count--;
        this.account.count(-1);
        addBytes(-entry.size - entry.outdated);
        link(previous, entry.next);
        if (entry.next == null) {
            this.tail = previous;
        }
    }

    private void link(@Nullable Entry<T> first, @Nullable Entry<T> second) {
        if (first == null) {
            this.head = second;
            return;
        }
        first.next = second;
        long before = first.outdated;
        first.outdated = (first.state != null && second != null && second.state != null)
                ? first.state.bytesNotIn(second.state)
                : 0;
        addBytes(first.outdated - before);
    }

    private static final class Entry<T> {

        private final T item;

        private final long size;

        private final @Nullable State state;

        /** The bytes of its state that the next entry's does not share. */
        private long outdated;

        private @Nullable Entry<T> next;

        Entry(T item, long size, @Nullable State state) {
            this.item = item;
            this.size = size;
            this.state = state;
        }
    }

    /** What became of an offer. */
    public enum Outcome {
        QUEUED,
        /** A sheddable item was lost: an older one, or the one offered. */
        SHED,
        /** The item was turned away. */
        FULL
    }

    /** One version of something large that changes bit by bit, as a world's view does. */
    public interface State {

        /** Returns the bytes of this version that a later one does not share. */
        long bytesNotIn(State later);
    }
}
