package dev.asobi.spring.support.internal.net;

import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP proxy, if any, that sockets and HTTP calls alike go through.
 *
 * @param authorization the value of {@code Proxy-Authorization}
 */
public record Proxies(ProxySelector selector, @Nullable String authorization) {

    public static final Proxies NONE = new Proxies(HttpClient.Builder.NO_PROXY, null);

    /** Returns whichever the JVM chooses. */
    public static Proxies system() {
        return new Proxies(Objects.requireNonNullElse(ProxySelector.getDefault(), NONE.selector()), null);
    }

    /** Returns the proxy for an HTTP or socket URL. Like the JDK's HTTP client, it takes the first, unless that is SOCKS. */
    public @Nullable InetSocketAddress addressFor(URI target) {
        List<Proxy> chosen = this.selector.select(URI.create(target.toString().replaceFirst("^ws", "http")));
        return (!chosen.isEmpty() && chosen.get(0).type() == Proxy.Type.HTTP)
                ? (InetSocketAddress) chosen.get(0).address()
                : null;
    }

    public static String describe(InetSocketAddress proxy) {
        return "the proxy " + proxy.getHostString() + ":" + proxy.getPort();
    }

    @Override
    public String toString() {
        return "Proxies";
    }
}
