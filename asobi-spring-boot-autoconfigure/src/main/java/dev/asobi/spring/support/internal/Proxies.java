package dev.asobi.spring.support.internal;

import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.URI;
/** The HTTP proxy, if any, that sockets and HTTP calls alike go through. */
public final class Proxies {

    private final @Nullable ProxySelector selector;

    private final @Nullable String credentials;

    /**
     * Takes what is configured.
     *
     * @param address the proxy, or {@code null} for whichever the JVM chooses
     * @param credentials the name and password, encoded for basic authentication
     */
    public Proxies(@Nullable InetSocketAddress address, @Nullable String credentials) {
        this.selector = (address != null) ? ProxySelector.of(address) : ProxySelector.getDefault();
        this.credentials = credentials;
    }

    public static Proxies system() {
        return new Proxies(null, null);
    }

    public @Nullable ProxySelector selector() {
        return this.selector;
    }

    /** Returns the proxy for an HTTP or socket URL. Like the JDK's HTTP client, it takes the first, unless that is SOCKS. */
    public @Nullable InetSocketAddress addressFor(URI target) {
        List<Proxy> chosen = (this.selector != null)
                ? this.selector.select(URI.create(target.toString().replaceFirst("^ws", "http")))
                : List.of();
        return (!chosen.isEmpty() && chosen.get(0).type() == Proxy.Type.HTTP)
                ? (InetSocketAddress) chosen.get(0).address()
                : null;
    }

    /** Returns the value of {@code Proxy-Authorization}. */
    public @Nullable String authorization() {
        return (this.credentials != null) ? "Basic " + this.credentials : null;
    }

    public static String describe(InetSocketAddress proxy) {
        return "the proxy " + proxy.getHostString() + ":" + proxy.getPort();
    }
}
