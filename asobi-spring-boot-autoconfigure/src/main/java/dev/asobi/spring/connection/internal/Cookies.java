package dev.asobi.spring.connection.internal;

import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import io.netty.handler.codec.http.cookie.ClientCookieDecoder;
import io.netty.handler.codec.http.cookie.ClientCookieEncoder;
import io.netty.handler.codec.http.cookie.Cookie;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.web.socket.WebSocketHttpHeaders;
import org.springframework.web.socket.WebSocketSession;

/** One client's cookies. A cluster routes by cookie, and a reconnect that lands on another node loses the world. */
final class Cookies {

    private static final int MOST = 50;

    private final Map<String, Cookie> byName = new LinkedHashMap<>();

    void keep(WebSocketSession session) {
        if (session.getAttributes().remove(NettyWebSocketClient.SET_COOKIE) instanceof List<?> headers) {
            headers.forEach((header) -> keep(ClientCookieDecoder.LAX.decode(header.toString())));
        }
    }

    private void keep(@Nullable Cookie cookie) {
        if (cookie == null) {
            return;
        }
        this.byName.remove(cookie.name());
        boolean deleted = cookie.maxAge() != Cookie.UNDEFINED_MAX_AGE && cookie.maxAge() <= 0;
        if (!deleted && this.byName.size() < MOST) {
            this.byName.put(cookie.name(), cookie);
        }
    }

    WebSocketHttpHeaders headers() {
        WebSocketHttpHeaders headers = new WebSocketHttpHeaders();
        if (!this.byName.isEmpty()) {
            headers.set(HttpHeaders.COOKIE, ClientCookieEncoder.LAX.encode(this.byName.values()));
        }
        return headers;
    }
}
