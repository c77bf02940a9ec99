package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.positive;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.rate;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.size;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.stripped;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.client.internal.ServerSettings;
import dev.asobi.spring.connection.internal.ConnectionSettings;
import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.http.internal.ExtraHeaders;
import dev.asobi.spring.recorder.internal.Recorder;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.ServerAddress;
import dev.asobi.spring.support.internal.net.Tls;
import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.util.unit.DataSize;

/** Checks the properties that all clients of a server share, and turns them into its {@link ServerSettings} and its headers. */
public final class ServerSettingsMapper {

    private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

    private static final Pattern HOST =
            Pattern.compile("[\\w.-]+|\\[?[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*]?");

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
                proxies(properties.proxy(), server),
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
            return ServerAddress.parse(Objects.requireNonNullElse(text("asobi.url", details.getUrl()), ""));
        } catch (IllegalArgumentException ex) {
            throw new AsobiSetupException("asobi.url is not valid. " + ex.getMessage(), "Correct it");
        }
    }

    private static @Nullable Tls tls(AsobiProperties properties, ServerAddress server, @Nullable SslBundles bundles) {
        String name = text("asobi.ssl.bundle", properties.ssl().bundle());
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

    private static Proxies proxies(AsobiProperties.Proxy proxy, ServerAddress server) {
        ProxySelector selector = selector(proxy);
        String username = text("asobi.proxy.username", proxy.username());
        if (username == null && !StringUtils.hasText(proxy.password())) {
            return new Proxies(selector, null);
        }
        String name = stripped("asobi.proxy.username", username, "A proxy's password");
        String password = required("asobi.proxy.password", proxy.password(), "A proxy's username");
        check(
                !name.contains(":"),
                "asobi.proxy.username holds a colon, which basic authentication cannot carry",
                "Correct it");
        Proxies proxies =
                new Proxies(selector, "Basic " + HttpHeaders.encodeBasicAuth(name, password, StandardCharsets.UTF_8));
        check(
                proxies.addressFor(server.http()) != null,
                "asobi.proxy.username is set, but the JVM chooses no proxy for " + server,
                "Set asobi.proxy.host and asobi.proxy.port, or remove it");
        check(
                !server.http().getScheme().equals("https") || allowsBasicAuthInTunnels(),
                "asobi.proxy.username is set, but this JVM does not give a proxy a password for an https:// URL",
                "To allow it, start the JVM with -D" + TUNNEL_SCHEMES + "= (with no value)");
        return proxies;
    }

    private static ProxySelector selector(AsobiProperties.Proxy proxy) {
        Integer port = proxy.port();
        if (port == null && !StringUtils.hasText(proxy.host())) {
            return Proxies.system().selector();
        }
        String host = stripped("asobi.proxy.host", proxy.host(), "A proxy's port");
        // The message leaves the host out, since a URL typed here may hold a password.
        check(
                HOST.matcher(host).matches(),
                "asobi.proxy.host is not a host name or address",
                "Leave out any scheme, user and port, as in proxy.example.com");
        check(port != null, "A proxy needs asobi.proxy.port", "Set asobi.proxy.port");
        return ProxySelector.of(InetSocketAddress.createUnresolved(host, within("asobi.proxy.port", port, 1, 0xFFFF)));
    }

    /** Says whether the JDK sends a basic password when it opens a tunnel. If not, it silently leaves the password out. */
    private static boolean allowsBasicAuthInTunnels() {
        String disabled = System.getProperty(TUNNEL_SCHEMES);
        if (disabled == null) {
            try {
                disabled = PropertiesLoaderUtils.loadProperties(new FileSystemResource(
                                Path.of(System.getProperty("java.home", ""), "conf", "net.properties")))
                        .getProperty(TUNNEL_SCHEMES, "");
            } catch (IOException absent) {
                return true;
            }
        }
        return !disabled.toLowerCase(Locale.ROOT).contains("basic");
    }

    public static ExtraHeaders headers(AsobiProperties properties, Proxies proxies, ServerBeans beans) {
        HttpHeaders headers = new HttpHeaders();
        properties.headers().forEach((key, typed) -> {
            String property = "asobi.headers." + LogText.of(key);
            // ASOBI_HEADERS_X_API_KEY arrives as x.api.key.
            String name = key.replace('.', '-');
            String value = stripped(property, typed, "A header");
            try {
                ExtraHeaders.check(name, value);
            } catch (IllegalArgumentException ex) {
                throw new AsobiSetupException(property + " cannot be sent: " + ex.getMessage(), "Correct it");
            }
            // The source that takes precedence comes first.
            headers.putIfAbsent(name, List.of(value));
        });
        String authorization = proxies.authorization();
        List<String> secrets = (authorization != null)
                ? List.of(
                        authorization.substring("Basic ".length()),
                        String.valueOf(properties.proxy().password()))
                : List.of();
        return new ExtraHeaders(
                headers, SingletonSupplier.of(() -> beans.allOwn(AsobiRequestCustomizer.class)), secrets);
    }
}
