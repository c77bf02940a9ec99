package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.OrderedSocket;
import dev.asobi.spring.test.internal.net.Session;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.net.SocketHandler;
import dev.asobi.spring.test.internal.net.WorldFaults;
import dev.asobi.spring.test.internal.replay.Playback;
import dev.asobi.spring.test.internal.replay.Playbacks;
import dev.asobi.spring.test.internal.rest.Extensions;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.time.Timers;
import dev.asobi.spring.test.internal.world.Worlds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Authenticates sockets, and takes each frame to the part of the server that handles its type. */
final class Dispatcher {

    private static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

    private final Map<String, Consumer<Command>> commands = new HashMap<>();

    private final List<Consumer<Session>> dropListeners = new ArrayList<>();

    private final Timers timers;
    private final Tokens tokens;
    private final Sessions sessions;
    private final ActivityLog activity;
    private final Extensions extensions;
    private final Playbacks playbacks;
    private final Worlds worlds;
    private final WorldFaults worldFaults;
    private final boolean binaryWire;

    Dispatcher(
            Timers timers,
            Tokens tokens,
            Sessions sessions,
            ActivityLog activity,
            Extensions extensions,
            Playbacks playbacks,
            Worlds worlds,
            WorldFaults worldFaults,
            boolean binaryWire) {
        this.timers = timers;
        this.tokens = tokens;
        this.sessions = sessions;
        this.activity = activity;
        this.extensions = extensions;
        this.playbacks = playbacks;
        this.worlds = worlds;
        this.worldFaults = worldFaults;
        this.binaryWire = binaryWire;
    }

    /** Adds a part's frame types, and tells the part of each session that ends. */
    void register(Consumer<Map<String, Consumer<Command>>> frameTypes, Consumer<Session> onDrop) {
        frameTypes.accept(this.commands);
        this.dropListeners.add(onDrop);
    }

    SocketHandler.Protocol open(OrderedSocket link) {
        return new ClientSocket(link);
    }

    private void dropped(Session session) {
        this.sessions.remove(session);
        this.dropListeners.forEach((listener) -> listener.accept(session));
    }

    /** One socket, which after {@code session.connect} hears either the game or a tape. */
    private final class ClientSocket implements SocketHandler.Protocol {

        private final OrderedSocket link;

        private @Nullable Session session;

        private @Nullable Playback playback;

        ClientSocket(OrderedSocket link) {
            this.link = link;
        }

        @Override
        public boolean isAuthenticated() {
            return this.session != null || this.playback != null;
        }

        @Override
        public CompletableFuture<?> handle(JsonNode frame, byte[] bytes) {
            String type = frame.path("type").asString();
            if (type.equals("session.connect") && frame.has("payload")) {
                Dispatcher.this.activity.received(connect(frame), bytes);
                return DONE;
            }
            if (this.playback != null) {
                this.playback.onFrame(bytes);
                return DONE;
            }
            Session session = this.session;
            if (session != null) {
                Dispatcher.this.activity.received(session.playerId, bytes);
            }
            if (type.equals("session.heartbeat")) {
                reply(frame, Frame.envelope(type, Json.object("ts", Dispatcher.this.timers.epochMillis())));
                return DONE;
            }
            if (type.equals("rpc.call")) {
                boolean validCid = frame.path("cid").stringValue("").matches("[ -~]{1,64}");
                CompletableFuture<Extensions.Outcome> call = validCid
                        ? rpc(frame.path("payload"))
                        : Dispatcher.this.extensions.refuse(ErrorCode.INVALID_CID.refusal());
                return call.thenAccept(
                        outcome -> reply(validCid ? frame : MissingNode.getInstance(), outcome.rpcEnvelope()));
            }
            Consumer<Command> handler = Dispatcher.this.commands.get(type);
            if (handler == null || session == null) {
                throw ErrorCode.UNKNOWN_TYPE.refusal();
            }
            handler.accept(new Command(session, frame));
            return DONE;
        }

        private String connect(JsonNode frame) {
            JsonNode payload = frame.path("payload");
            String playerId = Dispatcher.this.tokens.playerOf(Json.text(payload, "token"));
            if (playerId == null) {
                throw ErrorCode.UNAUTHENTICATED.refusal();
            }
            endSession();

            this.playback = Dispatcher.this.playbacks.of(playerId);
            if (this.playback != null) {
                this.playback.connected(this.link, playerId, frame);
                return playerId;
            }
            boolean binary = Dispatcher.this.binaryWire && "binary".equals(Json.text(payload, "wire"));
            Session session =
                    new Session(playerId, binary, this.link, Dispatcher.this.timers, Dispatcher.this.worldFaults);
            this.session = session;
            Dispatcher.this.sessions.add(session);
            Dispatcher.this.activity.count(ActivityLog.Event.CONNECT);
            reply(
                    frame,
                    Frame.envelope(
                            "session.connected",
                            Json.object("player_id", playerId).put("wire", binary ? "binary" : "json")));
            Dispatcher.this.worlds.resume(session);
            return playerId;
        }

        private CompletableFuture<Extensions.Outcome> rpc(JsonNode payload) {

            if (this.session == null) {
                return Dispatcher.this.extensions.refuse(ErrorCode.UNAUTHENTICATED.refusal());
            }
            if (!payload.path("protocol").toString().equals("1")) {
                return Dispatcher.this.extensions.refuse(
                        ErrorCode.UNSUPPORTED_PROTOCOL.refusal(Json.object("supported", List.of(1))));
            }
            return Dispatcher.this.extensions.call(
                    payload.path("method").stringValue(""), this.session.playerId, payload.path("params"));
        }

        @Override
        public void endSession() {
            if (this.session != null) {
                Dispatcher.this.dropped(this.session);
                this.session = null;
            }
        }

        private void reply(JsonNode frame, ObjectNode envelope) {
            this.link.reply(Command.answer(frame, envelope));
        }
    }
}
