package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.logging.LogText;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpRequest;
import org.springframework.util.Assert;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketHttpHeaders;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.WebSocketClient;
import org.springframework.web.util.UriComponentsBuilder;

/** The application's own headers, for HTTP calls and handshakes alike. Their values are secrets. */
public final class ExtraHeaders {

    public static final ExtraHeaders NONE = new ExtraHeaders(HttpHeaders.EMPTY, List::of, List.of());

    private static final Pattern NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]+");

    private static final Pattern VALUE = Pattern.compile("[\\t\\x20-\\x7E]*");

    private static final Pattern RESERVED = Pattern.compile(
            "(proxy-)?authorization|accept|connection|content-(length|type)|cookie|expect|host|transfer-encoding|upgrade|sec-websocket-.*",
            Pattern.CASE_INSENSITIVE);

    private final HttpHeaders fixed;

    private final Supplier<List<AsobiRequestCustomizer>> customizers;

    private final List<String> proxySecrets;

    /**
     * Takes headers that have been checked.
     *
     * @param proxySecrets what the transport tells the proxy, which a refusal must not quote either
     */
    public ExtraHeaders(
            HttpHeaders fixed, Supplier<List<AsobiRequestCustomizer>> customizers, List<String> proxySecrets) {
        this.fixed = fixed;
        this.customizers = customizers;
        this.proxySecrets = proxySecrets;
    }

    /** Throws an {@link IllegalArgumentException}, which does not quote the value, for a header that cannot be sent. */
    public static void check(String name, String value) {
        Assert.isTrue(NAME.matcher(name).matches(), () -> "'" + LogText.of(name) + "' is not a header's name");
        Assert.isTrue(!RESERVED.matcher(name).matches(), () -> "the client sets " + name + " itself");
        Assert.isTrue(
                VALUE.matcher(value).matches(), () -> "the value of " + name + " holds a line break, or is not ASCII");
    }

    List<String> proxySecrets() {
        return this.proxySecrets;
    }

    void addTo(HttpHeaders target, HttpMethod method, URI uri) {
        HttpHeaders headers = HttpHeaders.copyOf(this.fixed);
        try {
            for (AsobiRequestCustomizer customizer : this.customizers.get()) {
                customizer.customize(new Request(method, uri, headers, new HashMap<>()));
                headers.forEach((name, values) -> values.forEach((value) -> check(name, value)));
            }
        } catch (RuntimeException ex) {
            throw new AsobiException("headers_unavailable", "An AsobiRequestCustomizer failed: " + LogText.of(ex), ex);
        }
        target.putAll(headers);
    }

    /** Returns a client whose handshakes carry the headers. */
    public WebSocketClient around(WebSocketClient sockets) {
        return new WebSocketClient() {
            @Override
            public CompletableFuture<WebSocketSession> execute(
                    WebSocketHandler handler, String template, @Nullable Object... variables) {
                return execute(
                        handler,
                        null,
                        UriComponentsBuilder.fromUriString(template).build(variables));
            }

            @Override
            public CompletableFuture<WebSocketSession> execute(
                    WebSocketHandler handler, @Nullable WebSocketHttpHeaders given, URI uri) {
                WebSocketHttpHeaders headers = (given != null) ? given : new WebSocketHttpHeaders();
                addTo(headers, HttpMethod.GET, uri);
                return sockets.execute(handler, headers, uri);
            }
        };
    }

    private record Request(HttpMethod getMethod, URI getURI, HttpHeaders getHeaders, Map<String, Object> getAttributes)
            implements HttpRequest {

        @Override
        public String toString() {
            return ErrorDecoder.describe(this);
        }
    }
}
