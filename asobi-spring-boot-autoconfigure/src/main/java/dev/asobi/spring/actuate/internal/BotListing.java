package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.logging.RecentFailures.Failure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A searchable, paged list of clients. It reads each status once, since that takes the client's lock. */
final class BotListing {

    private static final Duration RECENT_FAILURE_AGE = Duration.ofMinutes(1);

    private final List<Row> rows;

    BotListing(List<? extends AsobiClient> clients) {
        this.rows = clients.stream().map(BotListing::row).toList();
    }

    /** Returns what a listing says of one client. */
    static Report entry(AsobiClient client) {
        return row(client).report();
    }

    private static Row row(AsobiClient client) {
        return new Row(client, client.status(), recentFailure(client));
    }

    private static @Nullable String recentFailure(AsobiClient client) {
        if (!(client instanceof DefaultAsobiClient actual)) {
            return null;
        }
        Instant since = actual.environment().scheduler().instant().minus(RECENT_FAILURE_AGE);
        List<Failure> failures = actual.runner().failures().newestFirst();
        return (!failures.isEmpty() && failures.get(0).time().isAfter(since))
                ? failures.get(0).message()
                : null;
    }

    /** Says why a server cannot be reached, if some of its clients have tried and none has a socket. */
    static @Nullable String outageReason(List<AsobiClient> clients) {
        if (clients.stream().anyMatch((client) -> client.state() == AsobiState.CONNECTED)) {
            return null;
        }
        for (AsobiClient client : clients) {
            AsobiException failure =
                    (client instanceof DefaultAsobiClient actual && client.state() != AsobiState.CLOSED)
                            ? actual.lastFailure()
                            : null;
            if (failure != null && isOutage(failure)) {
                return failure.getMessage();
            }
        }
        return null;
    }

    /** A gateway answers 502, 503 or 504 for a server that it cannot reach. */
    private static boolean isOutage(AsobiException failure) {
        return failure instanceof AsobiConnectionException
                || failure instanceof AsobiTimeoutException
                || (failure.status() != null && failure.status().is5xxServerError());
    }

    /** Returns how long the oldest input of any of the clients has waited for its ack. */
    long oldestInputMillis() {
        return this.rows.stream()
                .mapToLong((row) -> row.status().oldestInput().toMillis())
                .max()
                .orElse(0);
    }

    long ready() {
        return this.rows.stream().filter((row) -> row.status().ready()).count();
    }

    /** Adds how many clients a query finds, and one page of them. */
    Report addPage(Report report, Query query) {
        String search = query.search().strip().toLowerCase(Locale.ROOT);
        List<Row> found = new ArrayList<>(this.rows);
        found.removeIf((row) -> !search.isEmpty() && !row.mentions(search));
        if (query.troubleFirst()) {
            found.sort(Comparator.comparingInt(Row::troubleRank));
        }
        Stream<Row> page = found.stream().skip(query.offset()).limit(query.limit());
        return report.with("found", found.size())
                .with("bots", page.map(Row::report).toList());
    }

    /** Which clients to list. */
    record Query(String search, boolean troubleFirst, int offset, int limit) {

        static Query of(@Nullable String search, @Nullable Boolean troubleFirst, @Nullable Integer offset, int limit) {
            int first = (offset != null) ? Math.max(0, offset) : 0;
            return new Query((search != null) ? search : "", Boolean.TRUE.equals(troubleFirst), first, limit);
        }
    }

    private record Row(
            AsobiClient client,
            AsobiStatus status,
            @Nullable String failure) {

        int troubleRank() {
            return !this.status.ready() ? 0 : (this.failure != null) ? 1 : 2;
        }

        boolean mentions(String text) {
            return Stream.of(this.client.name(), this.status.problem(), this.failure)
                    .anyMatch((field) ->
                            field != null && field.toLowerCase(Locale.ROOT).contains(text));
        }

        Report report() {
            return Report.of(this.client, this.status).with("recentFailure", this.failure);
        }
    }
}
