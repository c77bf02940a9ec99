package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.fleet.AsobiFleet;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An object in the answer of health or of the endpoint. It is a map, so that the application's Jackson settings cannot
 * rename a key, and it leaves out the fields that have no value.
 */
@SuppressWarnings("serial")
final class Report extends LinkedHashMap<String, Object> {

    static Report of(AsobiClient client, AsobiStatus status) {
        AsobiPlace place = status.place();
        Duration lag = status.ackLag();
        return new Report()
                .with("name", client.name())
                .with("state", lowerCase(status.state()))
                .with("ready", status.ready())
                .with("standby", status.standby() ? true : null)
                .with("problem", status.problem())
                .with("place", (place != null) ? of(place) : null)
                .with("ackLagMs", (lag != null) ? lag.toMillis() : null)
                .with("pendingInputs", status.pendingInputs())
                .with("oldestInputMs", status.oldestInput().toMillis());
    }

    private static Report of(AsobiPlace place) {
        return new Report()
                .with("kind", lowerCase(place.kind()))
                .with("id", place.id())
                .with("mode", place.mode());
    }

    static Report of(AsobiFleet fleet, int running, long ready) {
        return new Report().with("size", fleet.size()).with("running", running).with("ready", ready);
    }

    Report with(String key, @Nullable Object value) {
        if (value != null) {
            put(key, value);
        }
        return this;
    }

    static String lowerCase(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
