package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.fleet.AsobiFleet;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A client's status, as health and the endpoint show it. Maps, so that the application's Jackson settings cannot rename a key. */
final class ClientReport {

    private ClientReport() {}

    static Map<String, Object> of(AsobiClient client) {
        return of(client, client.status());
    }

    static Map<String, Object> of(AsobiClient client, AsobiStatus status) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("name", client.name());
        report.put("state", lowerCase(status.state()));
        report.put("ready", status.ready());
        if (status.standby()) {
            report.put("standby", true);
        }
        putIfKnown(report, "problem", status.problem());
        AsobiPlace place = status.place();
        if (place != null) {
            Map<String, Object> where = new LinkedHashMap<>();
            where.put("kind", lowerCase(place.kind()));
            putIfKnown(where, "id", place.id());
            putIfKnown(where, "mode", place.mode());
            report.put("place", where);
        }
        Duration lag = status.ackLag();
        putIfKnown(report, "ackLagMs", (lag != null) ? lag.toMillis() : null);
        report.put("pendingInputs", status.pendingInputs());
        report.put("oldestInputMs", status.oldestInput().toMillis());
        return report;
    }

    static Map<String, Object> of(AsobiFleet fleet, List<AsobiClient> bots, long ready) {
        Map<String, Object> report = new LinkedHashMap<>();
        report.put("size", fleet.size());
        report.put("running", bots.size());
        report.put("ready", ready);
        return report;
    }

    static String lowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    static void putIfKnown(Map<String, Object> report, String key, @Nullable Object value) {
        if (value != null) {
            report.put(key, value);
        }
    }
}
