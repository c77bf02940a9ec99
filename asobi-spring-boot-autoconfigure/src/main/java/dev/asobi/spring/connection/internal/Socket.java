package dev.asobi.spring.connection.internal;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.SessionConnected;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.MalformedFrameException;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.support.internal.ClientEvents.ReconnectCause;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.transport.internal.BufferHandler;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.util.StringUtils;
import org.springframework.web.client.RestClientResponseException;
import org.springframework.web.socket.BinaryMessage;
import org.springframework.web.socket.CloseStatus;
import org.springframework.web.socket.TextMessage;
import org.springframework.web.socket.WebSocketMessage;
import org.springframework.web.socket.WebSocketSession;

/** One attempt's socket, from its opening to its end. Once ended it tells the connection nothing more. */
final class Socket implements BufferHandler {

    private static final String CONNECT = "session.connect";

    /** Frames are numbered from here, and the handshake is the first. */
    private static final String CONNECT_CID = "0";

    private final Connection connection;

    private final ConnectionContext context;

    private final String token;

    private final Cookies cookies;

    private @Nullable WebSocketSession session;

    private Future<?> timer;

    private boolean authenticated;

    private boolean ended;

    private long lastHeard;

    private long nextBeat;

    Socket(Connection connection, ConnectionContext context, String token, Cookies cookies) {
        this.connection = connection;
        this.context = context;
        this.token = token;
        this.cookies = cookies;
        Duration timeout = connection.settings().requestTimeout();
        this.timer = connection.schedule(timeout.toNanos(), () -> {
            if (!this.authenticated) {
                fail(ReconnectCause.SILENT, "no answer within " + timeout.toMillis() + " ms", null);
            }
        });
    }

    @Override
    public void afterConnectionEstablished(WebSocketSession session) {
        synchronized (this.connection.lock()) {
            if (this.ended) {
                close(session);
                return;
            }
            this.session = session;
            this.connection.events().socketOpened();
            ConnectionSettings settings = this.connection.settings();
            session.setTextMessageSizeLimit(settings.maxFrameSize());
            session.setBinaryMessageSizeLimit(settings.maxFrameSize());
            if (session.getAttributes().remove(NettyWebSocketClient.SET_COOKIE) instanceof List<?> headers) {
                headers.forEach((header) -> this.cookies.keep(header.toString()));
            }
            this.cookies.socketOpened();
            send(CONNECT, connectFrame(this.token));
        }
    }

    private String connectFrame(String token) {
        Map<String, String> payload = new LinkedHashMap<>(Map.of("token", token));
        if (this.connection.settings().binary()) {
            payload.put("wire", "binary");
        }
        return new OutgoingFrame(CONNECT, payload, this.connection.json()).withCid(CONNECT_CID);
    }

    void send(String type, String text) {
        try {
            requireNonNull(this.session).sendMessage(new TextMessage(text));
            String masked = type.equals(CONNECT) ? connectFrame("***") : text;
            this.connection.events().frameSent(type, masked, text.length() - masked.length());
        } catch (IOException | RuntimeException ex) {
            // Later, so that the sender is not torn down in the middle of its step.
            this.connection.schedule(0, () -> failed(ex));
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
            Frame frame = this.connection.decoder().decode(content, binary);
            synchronized (this.connection.lock()) {
                if (!this.ended) {
                    this.connection.events().frameReceived(frame.type(), content, binary);
                    receive(frame);
                }
            }
        } catch (MalformedFrameException ex) {
            synchronized (this.connection.lock()) {
                if (!this.ended) {
                    this.connection.events().frameReceived(null, content, binary);
                    this.lastHeard = this.connection.now();
                    this.connection.malformed(String.valueOf(ex.getMessage()), ex.zone());
                }
            }
        }
    }

    private void receive(Frame frame) {
        this.lastHeard = this.connection.now();

        if (this.authenticated) {
            this.connection.received(frame);
        } else if (Refusals.isRefusal(frame)) {
            end("the server refused session.connect");
            this.connection.dialer().refused(this.token, Refusals.of(CONNECT, frame));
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
        // Anywhere in the second half of the interval, so that bots that connected together do not beat together.
        long interval = this.connection.settings().heartbeatInterval().toNanos();
        this.nextBeat = this.lastHeard + interval - this.context.random().nextLong(interval / 2 + 1);
        watch();
        this.connection.authenticated(this, playerId, frame);
    }

    private void watch() {
        if (this.ended) {
            return;
        }
        ConnectionSettings settings = this.connection.settings();
        long now = this.connection.now();
        long untilSilent = this.lastHeard + settings.heartbeatTimeout().toNanos() - now;
        if (untilSilent <= 0) {
            fail(
                    ReconnectCause.SILENT,
                    "nothing heard for %d ms (asobi.heartbeat.timeout)"
                            .formatted(settings.heartbeatTimeout().toMillis()),
                    null);
            return;
        }
        if (now - this.nextBeat >= 0) {
            this.nextBeat = now + settings.heartbeatInterval().toNanos();
            this.connection.beat();
        }
        this.timer = this.connection.schedule(Math.min(untilSilent, this.nextBeat - now), this::watch);
    }

    @Override
    public void handleTransportError(WebSocketSession session, Throwable failure) {
        failed(failure);
    }

    void failed(Throwable failure) {
        synchronized (this.connection.lock()) {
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
        this.connection.dialer().refusedForRate(retryAfter);
    }

    @Override
    public void afterConnectionClosed(WebSocketSession session, CloseStatus status) {
        synchronized (this.connection.lock()) {
            if (!this.ended && !this.authenticated && "rate_limited".equals(status.getReason())) {
                refusedForRate(Duration.ZERO);
            } else if (status.equalsCode(CloseStatus.TOO_BIG_TO_PROCESS)) {
                fail(
                        ReconnectCause.FRAME_TOO_LARGE,
                        "a frame was larger than asobi.max-frame-size (%d bytes)"
                                .formatted(this.connection.settings().maxFrameSize()),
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
        URI uri = this.connection.settings().uri();
        if (this.authenticated) {
            this.connection.lost(
                    kind, new AsobiConnectionException("Lost the connection to " + uri + ": " + problem, false, cause));
        } else {
            this.connection
                    .dialer()
                    .failed(new AsobiConnectionException("Cannot connect to " + uri + ": " + problem, false, cause));
        }
    }

    void end(String reason) {
        if (this.ended) {
            return;
        }
        this.ended = true;
        this.timer.cancel(false);
        if (this.session != null) {
            this.connection.events().socketClosed(reason);
            close(this.session);
        }
    }

    private void close(WebSocketSession session) {
        try {
            session.close(CloseStatus.NORMAL);
        } catch (IOException ex) {
            Connection.logger.debug("Could not close the socket of " + this.connection.name(), ex);
        }
    }

    @Override
    public boolean supportsPartialMessages() {
        return false;
    }
}
