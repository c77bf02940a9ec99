package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.positive;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.rate;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.size;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.internal.ServerSettings;
import dev.asobi.spring.connection.internal.ConnectionSettings;
import dev.asobi.spring.recorder.internal.Recorder;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.net.Tls;
import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.util.unit.DataSize;

/** Checks the properties that all clients of a server share, and turns them into its {@link ServerSettings}. */
public final class ServerSettingsMapper {

    private ServerSettingsMapper() {}

    public static ServerSettings map(AsobiProperties properties, AsobiConnectionDetails details, ServerBeans beans) {
        ServerAddress server = server(details);
        double minReady = properties.health().minReady();
        check(
                minReady >= 0 && minReady <= 1,
                "asobi.health.min-ready is " + minReady,
                "Give it a share from 0 to 1, such as 0.9");
        AsobiProperties.Lanes lanes = properties.lanes();
        return new ServerSettings(
                server,
                tls(properties, server, beans.shared(SslBundles.class)),
                ConfiguredNetwork.proxies(properties.proxy(), server),
                connection(properties, server),
                limits(properties.limits()),
                positive("asobi.token-lifetime", properties.tokenLifetime()),
                positive("asobi.startup-timeout", properties.startupTimeout()),
                positive("asobi.health.max-ack-lag", properties.health().maxAckLag()),
                minReady,
                within("asobi.lanes.max-threads", lanes.maxThreads(), 1, 100_000),
                within("asobi.lanes.capacity", lanes.capacity(), 1, Integer.MAX_VALUE),
                size("asobi.lanes.max-size", lanes.maxSize()),
                totalLaneSize(lanes.maxTotalSize(), beans.each().size()),
                sizeOrFractionOfHeap("asobi.max-view-size", properties.maxViewSize(), 6, 16),
                sizeOrFractionOfHeap("asobi.max-reply-size", properties.maxReplySize(), 6, 16),
                within("asobi.recorder.frames", properties.recorder().frames(), 0, Recorder.MAX_FRAMES),
                size("asobi.recorder.max-size", properties.recorder().maxSize()));
    }

    private static ServerSettings.Limits limits(AsobiProperties.Limits limits) {
        return new ServerSettings.Limits(
                rate("asobi.limits.requests", limits.requests()),
                rate("asobi.limits.logins", limits.logins()),
                rate("asobi.limits.registrations", limits.registrations()),
                rate("asobi.limits.connects", limits.connects()),
                rate("asobi.limits.resyncs", limits.resyncs()),
                within("asobi.limits.joins", limits.joins(), 0, 10_000));
    }

    private static int sizeOrFractionOfHeap(String name, @Nullable DataSize value, int divisor, long maxMegabytes) {
        return (value != null) ? size(name, value) : (int) HeapBudget.fractionOfHeap(divisor, maxMegabytes << 20);
    }

    private static long totalLaneSize(@Nullable DataSize value, int servers) {
        if (value == null) {
            return HeapBudget.fractionOfHeap(3 * servers, Long.MAX_VALUE);
        }
        check(
                value.toKilobytes() >= 1,
                "asobi.lanes.max-total-size is " + value,
                "Give it at least 1KB (a number with no unit is bytes)");
        return value.toBytes();
    }

    private static ServerAddress server(AsobiConnectionDetails details) {
        try {
            return ServerAddress.parse(
                    Objects.requireNonNullElse(PropertyValues.text("asobi.url", details.getUrl()), ""));
        } catch (IllegalArgumentException ex) {
            throw new AsobiSetupException("asobi.url is not valid. " + ex.getMessage(), "Correct it");
        }
    }

    private static @Nullable Tls tls(AsobiProperties properties, ServerAddress server, @Nullable SslBundles bundles) {
        String name = PropertyValues.text("asobi.ssl.bundle", properties.ssl().bundle());
        if (name == null) {
            return null;
        }
        check(
                server.http().getScheme().equals("https"),
                "asobi.ssl.bundle is set, but " + server + " does not use TLS",
                "Use an https:// URL, or remove the bundle");
        check(
                bundles != null && bundles.getBundleNames().contains(name),
                "asobi.ssl.bundle names '" + name + "', which does not exist",
                "Define it under spring.ssl.bundle");
        SslBundle bundle = bundles.getBundle(name);
        SslOptions options = bundle.getOptions();
        return new Tls(bundle.createSslContext(), options.getEnabledProtocols(), options.getCiphers());
    }

    private static ConnectionSettings connection(AsobiProperties properties, ServerAddress server) {
        Duration interval =
                positive("asobi.heartbeat.interval", properties.heartbeat().interval());
        Duration timeout =
                positive("asobi.heartbeat.timeout", properties.heartbeat().timeout());
        check(
                timeout.compareTo(interval) > 0,
                "asobi.heartbeat.timeout is not longer than asobi.heartbeat.interval, so a quiet socket would be dropped",
                "Make the timeout about 2.5 times the interval (a number with no unit is milliseconds)");
        AsobiProperties.Reconnect reconnect = properties.reconnect();
        Duration initialDelay = positive("asobi.reconnect.initial-delay", reconnect.initialDelay());
        Duration maxDelay = positive("asobi.reconnect.max-delay", reconnect.maxDelay());
        check(
                maxDelay.compareTo(initialDelay) >= 0,
                "asobi.reconnect.max-delay is shorter than asobi.reconnect.initial-delay",
                "Lengthen the one or shorten the other");
        int maxAttempts = Objects.requireNonNullElse(reconnect.maxAttempts(), Integer.MAX_VALUE);
        check(
                maxAttempts > 0,
                "asobi.reconnect.max-attempts is " + maxAttempts,
                "Give it a positive number, or remove it for no limit");
        return new ConnectionSettings(
                server.socket(),
                properties.wire() == AsobiProperties.Wire.BINARY,
                interval,
                timeout,
                positive("asobi.request-timeout", properties.requestTimeout()),
                new Backoff(initialDelay, maxDelay),
                maxAttempts,
                within("asobi.limits.frames", properties.limits().frames(), 0, 100_000),
                sizeOrFractionOfHeap("asobi.max-frame-size", properties.maxFrameSize(), 12, 8));
    }
}
