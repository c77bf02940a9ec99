package dev.asobi.spring.test.internal.net;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What the server has received, refused and granted. It is the source of {@code Traffic} and of the counts in
 * {@code ServerState}, and is safe on any thread. */
public final class ActivityLog {

    private final int historySize;

    private final Map<String, Deque<byte[]>> frames = new HashMap<>();

    private final Deque<Request> requests = new ArrayDeque<>();

    private final Map<String, Long> refusals = new TreeMap<>();

    private final Map<Event, Long> events = new HashMap<>();

    public ActivityLog(int historySize) {
        this.historySize = historySize;
    }

    public synchronized void received(String playerId, byte[] frame) {
        append(this.frames.computeIfAbsent(playerId, id -> new ArrayDeque<>()), frame);
    }

    public synchronized void received(Request request) {
        append(this.requests, request);
    }

    public synchronized void refused(String reason) {
        this.refusals.merge(reason, 1L, Long::sum);
    }

    public synchronized void count(Event event) {
        this.events.merge(event, 1L, Long::sum);
    }

    public synchronized List<byte[]> frames(String playerId) {
        Deque<byte[]> sent = this.frames.get(playerId);
        return (sent != null) ? List.copyOf(sent) : List.of();
    }

    public synchronized List<Request> requests() {
        return List.copyOf(this.requests);
    }

    public synchronized Map<String, Long> refusals() {
        return Collections.unmodifiableMap(new TreeMap<>(this.refusals));
    }

    public synchronized long total(Event event) {
        return this.events.getOrDefault(event, 0L);
    }

    public synchronized void clear() {
        this.frames.clear();
        this.requests.clear();
        this.refusals.clear();
        this.events.clear();
    }

    private <T> void append(Deque<T> history, T item) {
        history.addLast(item);
        if (history.size() > this.historySize) {
            history.removeFirst();
        }
    }

    /** A success that is counted. */
    public enum Event {
        REGISTRATION,
        SIGN_IN,
        REFRESH,
        CONNECT,
        JOIN
    }
}
