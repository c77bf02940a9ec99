package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.client.internal.ManagedClient;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.support.internal.RecentFailures.Failure;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some clients at one moment, each of which has been asked for its status once. */
final class BotListing {

    private static final Duration RECENT = Duration.ofMinutes(1);

    private final List<Row> rows;

    BotListing(List<? extends AsobiClient> clients) {
        this.rows = clients.stream()
                .map((client) -> new Row(client, client.status(), recentFailure(client)))
                .toList();
    }

    private static @Nullable Failure recentFailure(AsobiClient client) {
        if (!(client instanceof ManagedClient managed)) {
            return null;
        }
        return managed.runner().failures().newestFirst().stream()
                .findFirst()
                .filter((failure) -> failure.time()
                        .plus(RECENT)
                        .isAfter(managed.environment().scheduler().instant()))
                .orElse(null);
    }

    /** Says why a server cannot be reached, if some of its clients have tried and none has a socket. */
    static @Nullable String outage(List<AsobiClient> clients) {
        if (clients.stream().anyMatch((client) -> client.state() == AsobiState.CONNECTED)) {
            return null;
        }
        for (AsobiClient client : clients) {
            AsobiException failure = (client instanceof ManagedClient managed && client.state() != AsobiState.CLOSED)
                    ? managed.lastFailure()
                    : null;
            if (failure instanceof AsobiConnectionException || failure instanceof AsobiTimeoutException) {
                return failure.getMessage();
            }
        }
        return null;
    }

    long ready() {
        return this.rows.stream().filter((row) -> row.status().ready()).count();
    }

    List<Map<String, Object>> list(Query query) {
        String search = query.search().strip().toLowerCase(Locale.ROOT);
        Stream<Row> found = this.rows.stream().filter((row) -> search.isEmpty() || row.mentions(search));
        return (query.troubleFirst() ? found.sorted(Comparator.comparingInt(Row::rank)) : found)
                .skip(query.offset())
                .limit(query.limit())
                .map(Row::report)
                .toList();
    }

    /** Which clients to list. */
    record Query(String search, boolean troubleFirst, int offset, int limit) {

        static final Query FIRST = new Query("", false, 0, 1);
    }

    private record Row(
            AsobiClient client,
            AsobiStatus status,
            @Nullable Failure failure) {

        int rank() {
            return !this.status.ready() ? 0 : (this.failure != null) ? 1 : 2;
        }

        boolean mentions(String text) {
            return Stream.of(
                            this.client.name(),
                            this.status.problem(),
                            (this.failure != null) ? this.failure.message() : null)
                    .anyMatch((said) ->
                            said != null && said.toLowerCase(Locale.ROOT).contains(text));
        }

        Map<String, Object> report() {
            Map<String, Object> report = ClientReport.of(this.client, this.status);
            ClientReport.putIfKnown(report, "recentFailure", (this.failure != null) ? this.failure.message() : null);
            return report;
        }
    }
}
