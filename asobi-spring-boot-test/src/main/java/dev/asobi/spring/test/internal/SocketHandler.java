package dev.asobi.spring.test.internal;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** One socket: its limits and timeouts, its handshake, and the dispatch of its frames. */
final class SocketHandler {

    private static final Logger logger = System.getLogger(SocketHandler.class.getName());

    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

    private static final int MAX_FRAME_BYTES = 65_536;

    private static final int FRAMES_PER_SECOND = 60;

    private static final long AUTH_TIMEOUT_MILLIS = 10_000;

    private final Backend backend;

    private final Timers timers;

    private final Link link;

    private Timers.Timer authTimeout = Timers.Timer.NONE;

    private Timers.Timer idleTimeout = Timers.Timer.NONE;

    private @Nullable Session session;

    private @Nullable Playback playback;

    private long lastHeard;

    private long windowStart;

    private int framesInWindow;

    SocketHandler(Backend backend, Wire wire) {
        this.backend = backend;
        this.timers = backend.timers();
        this.link = new Link(wire);
    }

    void opened() {
        this.backend.sessions().opened(this.link);
        this.lastHeard = this.timers.now();
        this.windowStart = this.lastHeard;
        this.authTimeout = this.timers.after(AUTH_TIMEOUT_MILLIS, () -> {
            this.backend.ledger().refused("idle_auth_timeout");
            this.link.close(1008, "idle_auth_timeout");
        });
        closeIfIdle();
    }

    /** Counts the socket against its address, and closes it if that has too many. */
    void limitConnects() {
        if (!this.backend.limits().admits(Limits.Limit.CONNECT)) {
            this.backend.ledger().refused("connect_rate_limited");
            this.link.close(1008, "rate_limited");
        }
    }

    void received(boolean text, byte[] bytes) {
        heard(() -> handle(text, bytes));
    }

    void pinged(byte[] bytes) {
        heard(() -> done(() -> this.link.reply(Frame.pong(bytes))));
    }

    void ponged() {
        heard(() -> DONE);
    }

    void askedToClose() {
        heard(() -> done(() -> this.link.close(1000, "")));
    }

    private void heard(Supplier<CompletableFuture<?>> task) {
        this.lastHeard = this.timers.now();
        this.link.inTurn(task);
    }

    /** Hears that the wire has ended, in a task of its own. */
    void closed() {
        this.authTimeout.cancel();
        this.idleTimeout.cancel();
        this.backend.sessions().closed(this.link);
        endSession();
    }

    private void closeIfIdle() {
        long left = this.lastHeard + this.backend.settings().idleTimeout().toMillis() - this.timers.now();
        if (left > 0) {
            this.idleTimeout = this.timers.after(left, this::closeIfIdle);
        } else {
            this.link.close(1000, "");
        }
    }

    private CompletableFuture<?> handle(boolean text, byte[] bytes) {
        JsonNode frame = MissingNode.getInstance();
        try {
            frame = admit(text, bytes);
            return dispatch(frame, bytes);
        } catch (Refusal refusal) {
            refuse(frame, refusal);
        } catch (RuntimeException ex) {
            logger.log(Level.WARNING, "The embedded Asobi server failed to handle a frame", ex);
            refuse(frame, ErrorCode.INTERNAL.refusal());
        }
        return DONE;
    }

    /** What is refused here is refused before its cid is read. */
    private JsonNode admit(boolean text, byte[] bytes) {
        if (text && bytes.length > MAX_FRAME_BYTES) {
            throw ErrorCode.PAYLOAD_TOO_LARGE.refusal();
        }
        long now = this.timers.now();
        if (now - this.windowStart >= 1000) {
            this.windowStart = now;
            this.framesInWindow = 0;
        }
        if (++this.framesInWindow > FRAMES_PER_SECOND && this.backend.settings().limits()) {
            throw ErrorCode.RATE_LIMITED.refusal();
        }
        if (!text) {
            throw ErrorCode.failed("binary_uplink_unsupported");
        }
        JsonNode frame = Json.parse(bytes);
        if (frame.isMissingNode()) {
            throw ErrorCode.INVALID_JSON.refusal();
        }
        if (!frame.path("type").isString()) {
            throw ErrorCode.INVALID_MESSAGE.refusal();
        }
        return frame;
    }

    private CompletableFuture<?> dispatch(JsonNode frame, byte[] bytes) {
        String type = frame.path("type").asString();
        if (type.equals("session.connect") && frame.has("payload")) {
            this.backend.ledger().received(connect(frame), bytes);
            return DONE;
        }
        if (this.playback != null) {
            this.playback.heard(bytes);
            return DONE;
        }
        Session session = this.session;
        if (session != null) {
            this.backend.ledger().received(session.playerId, bytes);
        }
        if (type.equals("session.heartbeat")) {
            return done(() -> reply(frame, Frame.envelope(type, Json.object("ts", this.timers.epochMillis()))));
        }
        if (type.equals("rpc.call")) {
            boolean validCid = frame.path("cid").stringValue("").matches("[ -~]{1,64}");
            CompletableFuture<Extensions.Outcome> call = validCid
                    ? rpc(frame.path("payload"))
                    : this.backend.extensions().refuse(ErrorCode.INVALID_CID.refusal());
            return call.thenAccept(
                    outcome -> reply(validCid ? frame : MissingNode.getInstance(), outcome.rpcEnvelope()));
        }
        Consumer<Command> handler = this.backend.commands().get(type);
        if (handler == null || session == null) {
            throw ErrorCode.UNKNOWN_TYPE.refusal();
        }
        return done(() -> handler.accept(new Command(session, frame)));
    }

    private String connect(JsonNode frame) {
        JsonNode payload = frame.path("payload");
        String playerId = this.backend.tokens().playerOf(Json.text(payload, "token"));
        if (playerId == null) {
            throw ErrorCode.UNAUTHENTICATED.refusal();
        }
        endSession();
        this.authTimeout.cancel();
        this.playback = this.backend.playbacks().of(playerId);
        if (this.playback != null) {
            this.playback.connected(this.link, playerId, frame);
            return playerId;
        }
        boolean binary = this.backend.settings().binaryWire() && "binary".equals(Json.text(payload, "wire"));
        Session session = new Session(playerId, binary, this.link, this.timers, this.backend.tampering());
        this.session = session;
        this.backend.sessions().add(session);
        this.backend.ledger().count(Ledger.Event.CONNECT);
        reply(
                frame,
                Frame.envelope(
                        "session.connected",
                        Json.object("player_id", playerId).put("wire", binary ? "binary" : "json")));
        this.backend.worlds().resume(session);
        return playerId;
    }

    private CompletableFuture<Extensions.Outcome> rpc(JsonNode payload) {
        Extensions extensions = this.backend.extensions();
        if (this.session == null) {
            return extensions.refuse(ErrorCode.UNAUTHENTICATED.refusal());
        }
        if (!payload.path("protocol").toString().equals("1")) {
            return extensions.refuse(ErrorCode.UNSUPPORTED_PROTOCOL.refusal(Json.object("supported", List.of(1))));
        }
        return extensions.call(payload.path("method").stringValue(""), this.session.playerId, payload.path("params"));
    }

    private void endSession() {
        if (this.session != null) {
            this.backend.dropped(this.session);
            this.session = null;
        }
    }

    private void refuse(JsonNode frame, Refusal refusal) {
        // Every client that enters a world draws this answer, so it would hide the refusals that a test looks for.
        if (!Upkeep.asksAboutResume(frame)) {
            this.backend.ledger().refused(refusal.reason());
        }
        reply(frame, Frame.envelope("error", refusal.body().put("reason", refusal.reason())));
    }

    private void reply(JsonNode frame, ObjectNode envelope) {
        this.link.reply(Command.answer(frame, envelope));
    }

    private static CompletableFuture<?> done(Runnable task) {
        task.run();
        return DONE;
    }
}
