package dev.asobi.spring.client.internal;

import dev.asobi.spring.connection.internal.ConnectionSettings;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.net.Tls;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings that all clients of one server share, checked and with their defaults worked out. To add one, declare it
 * in {@code AsobiProperties}, add it here, and check it in {@code ServerSettingsMapper}. Sizes are in bytes.
 *
 * @param tls {@code null} for the JVM's own trust and keys
 * @param maxAckLag how long input may go unacknowledged, or a lane stay stuck, before a client is not ready
 * @param minReady the share of each fleet that must be ready for health to be up
 * @param tokenLifetime how long the server's access tokens last
 */
public record ServerSettings(
        ServerAddress address,
        @Nullable Tls tls,
        Proxies proxies,
        ConnectionSettings connection,
        Limits limits,
        Duration tokenLifetime,
        Duration startupTimeout,
        Duration maxAckLag,
        double minReady,
        int maxThreads,
        int laneCapacity,
        int maxLaneSize,
        long maxTotalLaneSize,
        int maxViewSize,
        int maxReplySize,
        int recorderFrames,
        int recorderMaxSize) {

    private static final Duration MIN_PROBE_DELAY = Duration.ofMillis(200);

    private static final Duration MAX_PROBE_DELAY = Duration.ofSeconds(10);

    /** Returns how long a place may be silent before it is probed: twice {@link #maxAckLag}, within limits. */
    Duration probeAfter() {
        return Collections.max(
                List.of(MIN_PROBE_DELAY, Collections.min(List.of(MAX_PROBE_DELAY, this.maxAckLag.multipliedBy(2)))));
    }

    /** The rates of {@code asobi.limits}, where zero means no limit. All but a client's joins are per second and shared by the clients. */
    public record Limits(
            double requests,
            double logins,
            double registrations,
            double connects,
            double resyncs,
            int joinsPerMinute) {}
}
