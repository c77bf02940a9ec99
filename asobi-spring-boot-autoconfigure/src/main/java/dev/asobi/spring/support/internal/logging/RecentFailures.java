package dev.asobi.spring.support.internal.logging;

import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** What last went wrong for one client. It keeps words only, and so holds on to nothing that an exception refers to. */
public final class RecentFailures {

    private static final int MAX_FAILURES = 10;

    private final Scheduler clock;

    private volatile List<Failure> newestFirst = List.of();

    public RecentFailures(Scheduler clock) {
        this.clock = clock;
    }

    public void add(String source, Throwable cause) {
        String type = cause.getClass().getSimpleName();
        add(source, (cause.getMessage() != null) ? type + ": " + cause.getMessage() : type);
    }

    /** Notes a failure. One that repeats an earlier one takes its place, and is counted. */
    public synchronized void add(String source, String problem) {
        String from = LogText.of(source);
        String message = LogText.of(problem);
        long earlier = this.newestFirst.stream()
                .filter((failure) -> failure.is(from, message))
                .mapToLong(Failure::times)
                .sum();
        this.newestFirst = Stream.concat(
                        Stream.of(new Failure(this.clock.instant(), from, message, earlier + 1)),
                        this.newestFirst.stream().filter((failure) -> !failure.is(from, message)))
                .limit(MAX_FAILURES)
                .toList();
    }

    public List<Failure> newestFirst() {
        return this.newestFirst;
    }

    /**
     * One kind of failure.
     *
     * @param time when it last happened
     * @param source a listener's topic, or the part of the client that failed
     */
    public record Failure(Instant time, String source, String message, long times) {

        private boolean is(String source, String message) {
            return this.source.equals(source) && this.message.equals(message);
        }
    }
}
