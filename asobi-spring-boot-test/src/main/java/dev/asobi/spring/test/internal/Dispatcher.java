package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.OrderedSocket;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.net.SocketHandler;
import dev.asobi.spring.test.internal.net.Transport;
import dev.asobi.spring.test.internal.replay.Playback;
import dev.asobi.spring.test.internal.replay.Playbacks;
import dev.asobi.spring.test.internal.rest.Extensions;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.world.Worlds;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Authenticates sockets, and takes each frame to the part of the server that handles its type.
 *
 * @param commands the handler of each type of frame
 * @param onDrop tells the parts of a session that has ended
 */
record Dispatcher(
        GameHost host,
        ActivityLog activity,
        Tokens tokens,
        Extensions extensions,
        Playbacks playbacks,
        Worlds worlds,
        Map<String, Consumer<Command>> commands,
        Consumer<Session> onDrop,
        Duration idleTimeout,
        boolean binaryWire) {

    SocketHandler open(Transport wire) {
        return new ClientSocket(new OrderedSocket(wire));
    }

    /** One socket, which after {@code session.connect} hears either the game or a tape. */
    private final class ClientSocket extends SocketHandler {

        private @Nullable Session session;

        private @Nullable Playback playback;

        ClientSocket(OrderedSocket link) {
            super(link, host().timers, host().sessions, activity(), host().limits, idleTimeout());
        }

        @Override
        protected boolean isAuthenticated() {
            return this.session != null || this.playback != null;
        }

        @Override
        protected CompletableFuture<?> dispatch(JsonNode frame, byte[] bytes) {
            String type = frame.path("type").asString();
            if (type.equals("session.connect") && frame.has("payload")) {
                this.activity.received(connect(frame), bytes);
                return DONE;
            }
            if (this.playback != null) {
                this.playback.onFrame(bytes);
                return DONE;
            }
            Session session = this.session;
            if (session != null) {
                this.activity.received(session.playerId, bytes);
            }
            if (type.equals("session.heartbeat")) {
                reply(frame, Frame.envelope(type, Json.object("ts", this.timers.epochMillis())));
                return DONE;
            }
            if (type.equals("rpc.call")) {
                boolean validCid = frame.path("cid").stringValue("").matches("[ -~]{1,64}");
                CompletableFuture<Extensions.Outcome> call =
                        validCid ? rpc(frame.path("payload")) : extensions().refuse(ErrorCode.INVALID_CID.refusal());
                return call.thenAccept(
                        outcome -> reply(validCid ? frame : MissingNode.getInstance(), outcome.rpcEnvelope()));
            }
            Consumer<Command> handler = commands().get(type);
            if (handler == null || session == null) {
                throw ErrorCode.UNKNOWN_TYPE.refusal();
            }
            handler.accept(new Command(session, frame));
            return DONE;
        }

        private String connect(JsonNode frame) {
            JsonNode payload = frame.path("payload");
            String playerId = ErrorCode.UNAUTHENTICATED.throwIfNull(tokens().playerOf(Json.text(payload, "token")));
            endSession();

            this.playback = playbacks().of(playerId);
            if (this.playback != null) {
                this.playback.connected(this.link, playerId, frame);
                return playerId;
            }
            boolean binary = binaryWire() && "binary".equals(Json.text(payload, "wire"));
            Session session = new Session(playerId, binary, this.link, this.timers, this.sessions.worldFaults);
            this.session = session;
            this.sessions.add(session);
            this.activity.count(ActivityLog.Event.CONNECT);
            ObjectNode connected = Json.object("player_id", playerId).put("wire", binary ? "binary" : "json");
            reply(frame, Frame.envelope("session.connected", connected));
            worlds().resume(session);
            return playerId;
        }

        private CompletableFuture<Extensions.Outcome> rpc(JsonNode payload) {
            if (this.session == null) {
                return extensions().refuse(ErrorCode.UNAUTHENTICATED.refusal());
            }
            if (!payload.path("protocol").toString().equals("1")) {
                return extensions()
                        .refuse(ErrorCode.UNSUPPORTED_PROTOCOL.refusal(Json.object("supported", List.of(1))));
            }
            return extensions()
                    .call(payload.path("method").stringValue(""), this.session.playerId, payload.path("params"));
        }

        @Override
        protected void endSession() {
            if (this.session != null) {
                this.sessions.remove(this.session);
                onDrop().accept(this.session);
                this.session = null;
            }
        }

        private void reply(JsonNode frame, ObjectNode envelope) {
            this.link.reply(Command.answer(frame, envelope));
        }
    }
}
