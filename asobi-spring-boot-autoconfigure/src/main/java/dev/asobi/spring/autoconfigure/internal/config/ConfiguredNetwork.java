package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.stripped;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.within;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.http.internal.ExtraHeaders;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.support.internal.net.ServerAddress;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;

/** Turns {@code asobi.proxy} and {@code asobi.headers} into what the transports take. */
public final class ConfiguredNetwork {

    private static final String TUNNEL_SCHEMES = "jdk.http.auth.tunneling.disabledSchemes";

    private static final Pattern HOST =
            Pattern.compile("[\\w.-]+|\\[?[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*]?");

    private ConfiguredNetwork() {}

    public static Proxies proxies(AsobiProperties.Proxy proxy, ServerAddress server) {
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
                !server.http().getScheme().equals("https") || tunnelsTakeBasic(),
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
        // Not quoted, since a URL typed here may hold a password.
        check(
                HOST.matcher(host).matches(),
                "asobi.proxy.host is not a host name or address",
                "Leave out any scheme, user and port, as in proxy.example.com");
        check(port != null, "A proxy needs asobi.proxy.port", "Set asobi.proxy.port");
        return ProxySelector.of(InetSocketAddress.createUnresolved(host, within("asobi.proxy.port", port, 1, 0xFFFF)));
    }

    /** The JDK would drop the password in silence. The setting is the whole JVM's, so it is not ours to change. */
    private static boolean tunnelsTakeBasic() {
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

    public static ExtraHeaders headers(
            AsobiProperties properties, Proxies proxies, Supplier<List<AsobiRequestCustomizer>> customizers) {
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
        return new ExtraHeaders(headers, customizers, secrets);
    }
}
