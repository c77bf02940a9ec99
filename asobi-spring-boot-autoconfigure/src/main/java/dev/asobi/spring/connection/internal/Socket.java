package dev.asobi.spring.connection.internal;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.SessionConnected;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.MalformedFrameException;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.support.internal.ClientEvents.ReconnectCause;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.transport.internal.BufferHandler;
import dev.asobi.spring.transport.internal.BufferSession;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.util.StringUtils;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketHttpHeaders;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;

/**
 * One attempt's WebSocket: it opens, authenticates with {@code session.connect}, decodes frames and watches for silence.
 * It only reports how it ended, and after that nothing more. What happens next is for its {@link Listener} to decide.
 */
final class Socket implements BufferHandler {

    private static final Log logger = LogFactory.getLog(Socket.class);

    private static final String CONNECT = "session.connect";

    /** Frames are numbered from here, and the handshake is the first. */
    private static final String CONNECT_CID = "0";

    private final ConnectionSupport client;

    private final Listener listener;

    private final String token;

    private final Cookies cookies;

    private @Nullable WebSocketSession session;

    private Future<?> timer;

    private boolean authenticated;

    private boolean ended;

    private long lastHeard;

    private long nextHeartbeat;

    Socket(ConnectionSupport client, Listener listener, String token, Cookies cookies) {
        this.client = client;
        this.listener = listener;
        this.token = token;
        this.cookies = cookies;
        Duration timeout = client.settings().requestTimeout();
        this.timer = client.schedule(timeout.toNanos(), () -> {
            if (!this.authenticated) {
                fail(ReconnectCause.SILENT, "no answer within " + timeout.toMillis() + " ms", null);
            }
        });
    }

    /** Starts the handshake on another thread, since looking up a host blocks. */
    void open() {
        ConnectionContext context = this.client.context();
        URI uri = context.settings().uri();
        WebSocketHttpHeaders headers = new WebSocketHttpHeaders();
        this.cookies.addTo(headers, uri);
        CompletableFuture.supplyAsync(() -> context.transport().execute(this, headers, uri), context.blocking())
                .thenCompose(Function.identity())
                .whenComplete((session, failure) -> {
                    if (failure != null) {
                        failed(failure);
                    }
                });
    }

    @Override
    public void afterConnectionEstablished(WebSocketSession session) {
        synchronized (this.client.lock()) {
            if (this.ended) {
                close(session);
                return;
            }
            this.session = session;
            this.client.events().socketOpened();
            ConnectionSettings settings = this.client.settings();
            session.setTextMessageSizeLimit(settings.maxFrameSize());
            session.setBinaryMessageSizeLimit(settings.maxFrameSize());
            if (session.getAttributes().remove(NettyWebSocketClient.SET_COOKIE) instanceof List<?> headers) {
                headers.forEach((header) -> this.cookies.keep(header.toString()));
            }
            this.cookies.socketOpened();
            send(CONNECT, connectFrame(this.token));
        }
    }

    private byte[] connectFrame(String token) {
        Map<String, String> payload = new LinkedHashMap<>(Map.of("token", token));
        if (this.listener.usesBinaryWire()) {
            payload.put("wire", "binary");
        }
        return new OutgoingFrame(CONNECT, payload, this.client.json()).withCid(CONNECT_CID);
    }

    void send(String type, byte[] text) {
        try {
            if (this.session instanceof BufferSession direct) {
                direct.sendText(text);
            } else {
                requireNonNull(this.session).sendMessage(new TextMessage(text));
            }
            byte[] masked = type.equals(CONNECT) ? connectFrame("***") : text;
            this.client.events().frameSent(type, masked, text.length - masked.length);
        } catch (IOException | RuntimeException ex) {
            // Later, so that the sender is not torn down in the middle of its step.
            this.client.schedule(0, () -> failed(ex));
        }
    }

    @Override
    public void handleMessage(WebSocketSession session, WebSocketMessage<?> message) {
        if (message instanceof TextMessage text) {
            handleBuffer(ByteBuffer.wrap(text.asBytes()), false);
        } else if (message instanceof BinaryMessage binary) {
            handleBuffer(binary.getPayload(), true);
        }
    }

    @Override
    public void handleBuffer(ByteBuffer content, boolean binary) {

        try {
            Frame frame = this.client.context().decoder().decode(content, binary);
            synchronized (this.client.lock()) {
                if (!this.ended) {
                    this.client.events().frameReceived(frame.type(), content, binary);
                    receive(frame);
                }
            }
        } catch (MalformedFrameException ex) {
            synchronized (this.client.lock()) {
                if (!this.ended) {
                    this.client.events().frameReceived(null, content, binary);
                    this.lastHeard = this.client.now();
                    this.listener.malformed(String.valueOf(ex.getMessage()), ex.zone());
                }
            }
        }
    }

    private void receive(Frame frame) {
        this.lastHeard = this.client.now();

        if (this.authenticated) {
            this.listener.received(frame);
        } else if (Refusals.isRefusal(frame)) {
            end("the server refused session.connect");
            this.listener.connectRefused(this.token, Refusals.of(CONNECT, frame));
        } else if (frame.type().equals("session.connected")) {
            authenticate(frame);
        }
    }

    private void authenticate(Frame frame) {
        String playerId;
        try {
            playerId = frame.payload().as(SessionConnected.class).playerId();
        } catch (AsobiException ex) {
            fail(ReconnectCause.ERROR, "its session.connected cannot be read", ex);
            return;
        }
        this.authenticated = true;
        this.timer.cancel(false);
        // Anywhere in the second half of the interval, so that bots that connected together do not send heartbeats
        // together.
        long interval = this.client.settings().heartbeatInterval().toNanos();
        this.nextHeartbeat =
                this.lastHeard + interval - this.client.context().random().nextLong(interval / 2 + 1);
        checkHeartbeat();
        this.listener.authenticated(this, playerId, frame);
    }

    /** Fails the socket if it has been silent too long, and otherwise asks for a heartbeat when one is due. */
    private void checkHeartbeat() {
        if (this.ended) {
            return;
        }
        ConnectionSettings settings = this.client.settings();
        long now = this.client.now();
        long untilSilent = this.lastHeard + settings.heartbeatTimeout().toNanos() - now;
        if (untilSilent <= 0) {
            fail(
                    ReconnectCause.SILENT,
                    "nothing heard for %d ms (asobi.heartbeat.timeout)"
                            .formatted(settings.heartbeatTimeout().toMillis()),
                    null);
            return;
        }
        if (now - this.nextHeartbeat >= 0) {
            this.nextHeartbeat = now + settings.heartbeatInterval().toNanos();
            this.listener.heartbeatDue();
        }
        this.timer = this.client.schedule(Math.min(untilSilent, this.nextHeartbeat - now), this::checkHeartbeat);
    }

    @Override
    public void handleTransportError(WebSocketSession session, Throwable failure) {
        failed(failure);
    }

    private void failed(Throwable failure) {
        synchronized (this.client.lock()) {
            Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
            if (!this.ended && root instanceof RestClientResponseException refusal) {
                upgradeRefused(refusal);
            } else {
                fail(ReconnectCause.ERROR, LogText.of(root), root);
            }
        }
    }

    private void upgradeRefused(RestClientResponseException refusal) {
        HttpHeaders headers = Objects.requireNonNullElse(refusal.getResponseHeaders(), HttpHeaders.EMPTY);
        this.cookies.upgradeRefused(refusal.getStatusCode().value(), headers);
        if (refusal.getStatusCode().isSameCodeAs(HttpStatus.TOO_MANY_REQUESTS)) {
            refusedForRate(AsobiHttp.retryAfter(headers));
        } else {
            fail(ReconnectCause.ERROR, LogText.of(refusal.getMessage()), refusal);
        }
    }

    private void refusedForRate(Duration retryAfter) {
        end("the server refused the socket for its rate");
        this.listener.rateLimited(retryAfter);
    }

    @Override
    public void afterConnectionClosed(WebSocketSession session, CloseStatus status) {
        synchronized (this.client.lock()) {
            if (!this.ended && !this.authenticated && "rate_limited".equals(status.getReason())) {
                refusedForRate(Duration.ZERO);
            } else if (status.equalsCode(CloseStatus.TOO_BIG_TO_PROCESS)) {
                fail(
                        ReconnectCause.FRAME_TOO_LARGE,
                        "a frame was larger than asobi.max-frame-size (%d bytes)"
                                .formatted(this.client.settings().maxFrameSize()),
                        null);
            } else {
                String reason = StringUtils.hasText(status.getReason()) ? " " + LogText.of(status.getReason()) : "";
                fail(ReconnectCause.CLOSED, "the socket was closed (" + status.getCode() + reason + ")", null);
            }
        }
    }

    private void fail(ReconnectCause kind, String problem, @Nullable Throwable cause) {
        if (this.ended) {
            return;
        }
        end(problem);
        URI uri = this.client.settings().uri();
        if (this.authenticated) {
            this.listener.lost(
                    kind, new AsobiConnectionException("Lost the connection to " + uri + ": " + problem, false, cause));
        } else {
            this.listener.attemptFailed(
                    new AsobiConnectionException("Cannot connect to " + uri + ": " + problem, false, cause), false);
        }
    }

    void end(String reason) {
        if (this.ended) {
            return;
        }
        this.ended = true;
        this.timer.cancel(false);
        if (this.session != null) {
            this.client.events().socketClosed(reason);
            close(this.session);
        }
    }

    private void close(WebSocketSession session) {
        try {
            session.close(CloseStatus.NORMAL);
        } catch (IOException ex) {
            logger.debug("Could not close the socket of " + this.client.name(), ex);
        }
    }

    @Override
    public boolean supportsPartialMessages() {
        return false;
    }

    /** Hears one socket, under the client's lock. The last four methods are the ways in which a socket ends by itself. */
    interface Listener {

        boolean usesBinaryWire();

        void authenticated(Socket socket, String playerId, Frame reply);

        void received(Frame frame);

        void malformed(String problem, @Nullable Zone zone);

        void heartbeatDue();

        /** The server's limit on connects refused it, with HTTP 429 or a close frame. */
        void rateLimited(Duration retryAfter);

        void connectRefused(String token, AsobiException refusal);

        void attemptFailed(AsobiException cause, boolean isFinal);

        void lost(ReconnectCause kind, AsobiException cause);
    }
}
