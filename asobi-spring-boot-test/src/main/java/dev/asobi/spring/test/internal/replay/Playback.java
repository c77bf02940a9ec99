package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.OrderedSocket;
import dev.asobi.spring.test.internal.rest.Account;
import dev.asobi.spring.test.internal.time.Timers;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Plays a tape to one player's sockets, in place of the game. The tape runs a little ahead of its time and stops at each
 * frame that the bot sent, until the bot sends one. So the bot has heard the same frames each time it acts, wherever in
 * their periods its schedules fall.
 */
public final class Playback {

    /** How far the tape runs ahead of its recorded times. */
    private static final long LEAD_MILLIS = 250;

    /** How long the tape waits for a frame that the bot sent when it was recorded. */
    private static final long FRAME_TIMEOUT_MILLIS = 2_000;

    /** For a socket or a join, which can wait on a back-off. */
    private static final long JOIN_TIMEOUT_MILLIS = 60_000;

    /** An answer to a frame this close to the end may have come too late for the tape. */
    private static final long END_MARGIN_MILLIS = 50;

    private static final Set<String> ENTRIES = Set.of("world.joined", "match.joined", "matchmaker.queued");

    private final AutomaticFrames automaticFrames = new AutomaticFrames();

    private final Timers timers;

    private final TapeFile tape;

    private final String player;

    private final ReplyMatcher replyMatcher;

    private final FrameComparison comparison;

    private final AckTranslator stamps;

    private final String recordedId;

    private String playerId;

    /** The bot's socket, and the tape's name for it. */
    private @Nullable OrderedSocket link;

    private @Nullable String socket;

    private @Nullable PendingConnect pendingConnect;

    /** A reply that let the bot into its place, and whose request is from before the tape. */
    private @Nullable TapeLine entry;

    private @Nullable JsonNode entryRequest;

    private Timers.Timer timer = Timers.Timer.NONE;

    private int next;

    /** When the tape's time 0 is due. */
    private long origin = Long.MIN_VALUE / 2;

    private long waitingSince = -1;

    private boolean isRestoring;

    private boolean isSynchronized;

    private @Nullable String failure;

    Playback(Timers timers, TapeFile tape, String player) {
        this.timers = timers;
        this.tape = tape;
        this.player = player;
        this.replyMatcher = new ReplyMatcher(tape, this::answer);
        this.comparison = new FrameComparison(tape, this.replyMatcher);
        this.isRestoring = tape.lines.get(0).restored();
        this.stamps = new AckTranslator(this.isRestoring);
        this.recordedId = tape.lines.stream()
                .filter((line) -> line.type().equals("session.connected"))
                .map((line) -> line.frame().at("/payload/player_id").asString(""))
                .findFirst()
                .orElse("");
        this.playerId = this.recordedId;
        this.entry = tape.lines.stream()
                .filter((line) -> line.kind() == TapeLine.Kind.RECV && ENTRIES.contains(line.type()))
                .filter((line) -> this.replyMatcher.requestOf(line) == null)
                .filter((line) -> line.restored() || line.frame().has("cid"))
                .findFirst()
                .orElse(null);
        tape.lines.forEach((line) -> withAutomaticReply(line, this.automaticFrames::preload));
    }

    /** Says whether the tape is for an account, which a fleet's guest shows by its device. */
    boolean isFor(Account account) {
        String device = "asobi-fleet:" + this.player.replaceFirst("-(\\d+)$", ":$1");
        return account.id.equals(this.player)
                || account.username.equals(this.player)
                || device.equals(account.deviceId());
    }

    public void connected(OrderedSocket link, String playerId, JsonNode request) {
        this.playerId = playerId;
        this.pendingConnect = new PendingConnect(link, request);
        this.timers.after(0, this::advance);
    }

    public void onFrame(byte[] bytes) {
        JsonNode frame = Json.parse(replaceId(bytes, this.playerId, this.recordedId));
        this.stamps.sentByBot(frame);
        boolean isAutomatic = AutomaticFrames.isAutomatic(frame);
        if (this.entry != null && ReplyMatcher.isJoin(frame.path("type").asString())) {
            this.entryRequest = frame;
        } else if (!isAutomatic && !this.isRestoring && !isOver()) {
            compare(frame);
            this.replyMatcher.asked(frame);
        }
        // The tape goes first: a heartbeat's answer tells the client that nothing before it was refused.
        this.timers.after(0, () -> {
            advance();
            ObjectNode answer = isAutomatic ? this.automaticFrames.answer(frame, this.timers.epochMillis()) : null;
            if (answer != null) {
                answer(frame, answer);
            }
            if (Command.isOwnerSignal(frame)) {
                ObjectNode echo =
                        Json.object("sender_id", this.recordedId).set("content", frame.at("/payload/content"));
                answer(Json.object(), Frame.envelope("dm.message", echo));
            }
        });
    }

    private void compare(JsonNode frame) {
        TapeLine awaited = this.comparison.awaited();
        TapeLine reached = this.tape.lines.get(Math.max(0, this.next - 1));
        if (awaited == null && this.tape.last().millis() - reached.millis() < END_MARGIN_MILLIS) {
            return;
        }
        this.comparison.add(frame, reached);
        if (awaited != null && ReplyMatcher.isJoin(awaited.type())) {
            // The bot's schedules start anew in each place.
            this.isSynchronized = false;
        } else if (!this.isSynchronized && awaited != null) {
            // A slow schedule can fall earlier in its period than the lead allows for.
            this.isSynchronized = true;
            long caughtUp = this.timers.now() - awaited.millis() - LEAD_MILLIS;
            this.origin = (this.comparison.difference() == null) ? Math.min(this.origin, caughtUp) : this.origin;
        }
    }

    void advance() {
        this.timer.cancel();
        while (!isOver()) {
            TapeLine line = this.tape.lines.get(this.next);
            long now = this.timers.now();
            long delay = this.origin + line.millis() - now;
            if (delay <= 0) {
                this.waitingSince = (this.waitingSince < 0) ? now : this.waitingSince;
                delay = this.waitingSince + timeoutAt(line) - now;
            }
            if (delay > 0) {
                this.timer = this.timers.after(delay, this::advance);
                return;
            }
            this.waitingSince = -1;
            this.origin = Math.max(this.origin, now - line.millis() - LEAD_MILLIS);
            this.isRestoring &= line.restored();
            this.next++;
            play(line);
        }
    }

    /** Returns how long the tape may stand at a line, which is 0 once the bot has done what the line waits for. */
    private long timeoutAt(TapeLine line) {
        if (opensSocket(line)) {
            return (this.pendingConnect == null) ? JOIN_TIMEOUT_MILLIS : 0;
        }
        if (this.isRestoring && !line.restored()) {
            // What the bot does about the restored frames is not on the tape.
            return 1;
        }
        if (isEntry(line)) {
            return (this.entryRequest == null) ? FRAME_TIMEOUT_MILLIS : 0;
        }
        if (line.kind() == TapeLine.Kind.SEND && ReplyMatcher.isJoin(line.type())) {
            return this.replyMatcher.hasAsked(line) ? 0 : JOIN_TIMEOUT_MILLIS;
        }
        TapeLine awaited = this.comparison.awaited();
        return (awaited != null && awaited.number() == line.number()) ? FRAME_TIMEOUT_MILLIS : 0;
    }

    private boolean opensSocket(TapeLine line) {
        return line.isReceived() && !line.socket().equals(this.socket);
    }

    private boolean isEntry(TapeLine line) {
        return this.entry != null && this.entry.number() == line.number();
    }

    private void play(TapeLine line) {
        if (opensSocket(line)) {
            acceptConnect(line);
            return;
        }
        switch (line.kind()) {
            case SEND -> {
                this.comparison.skipIfOptional(line);
                this.stamps.sentOnTape(line.frame());
                withAutomaticReply(line, this.automaticFrames::remember);
            }
            case RECV -> receive(line);
            case TEXT -> push(line.bytes(), true);
            case BINARY -> push(line.bytes(), false);
            case CUT -> cut();
            case END -> this.comparison.end();
            case NOTE -> {}
        }
    }

    private void withAutomaticReply(TapeLine line, BiConsumer<JsonNode, ObjectNode> action) {
        TapeLine reply = this.replyMatcher.replyTo(line);
        if (reply != null && AutomaticFrames.isAutomatic(line.frame())) {
            action.accept(line.frame(), (ObjectNode) reply.frame());
        }
    }

    private void acceptConnect(TapeLine line) {
        PendingConnect pendingConnect = this.pendingConnect;
        if (pendingConnect == null) {
            this.failure =
                    "%s: no player named '%s' connected within a minute. If the bot has another name here, give it to replay"
                            .formatted(this.tape.locate(line), this.player);
            return;
        }
        this.pendingConnect = null;
        this.isSynchronized = false;
        this.link = pendingConnect.link();
        this.socket = line.socket();
        answer(pendingConnect.request(), (line.frame() instanceof ObjectNode reply) ? reply : Json.object());
    }

    private void receive(TapeLine line) {
        TapeLine request = this.replyMatcher.requestOf(line);
        if (isEntry(line)) {
            enter((ObjectNode) line.frame());
        } else if (request != null) {
            this.replyMatcher.reply(request, (ObjectNode) line.frame());
        } else if (line.type().equals("world.ack") && line.frame().path("payload") instanceof ObjectNode ack) {
            this.stamps
                    .ack(ack.path("seq").asLong(-1))
                    .ifPresent((seq) -> answer(Json.object(), Frame.envelope(line.type(), ack.put("seq", seq))));
        } else if (line.type().equals("world.tick") || !line.frame().has("cid")) {
            push(line.bytes(), true);
        }
    }

    /** Puts the bot in its place, by whichever way it has asked to come in. */
    private void enter(ObjectNode joined) {
        JsonNode request = Objects.requireNonNullElse(this.entryRequest, Json.object());
        String type = joined.path("type").asString();
        this.entry = null;
        if (!request.path("type").asString("").equals("matchmaker.add") || type.equals("matchmaker.queued")) {
            answer(request, joined);
            return;
        }
        boolean isWorld = type.equals("world.joined");
        ObjectNode matched = Json.object(isWorld ? "player_ids" : "players", List.of(this.recordedId))
                .set("match_id", joined.path("payload").path(isWorld ? "world_id" : "match_id"));
        answer(request, Frame.envelope("matchmaker.queued", Json.object("ticket_id", "replay")));
        answer(Json.object(), Frame.envelope("match.matched", matched));
    }

    private void answer(JsonNode request, ObjectNode reply) {
        push(Command.answer(request, reply.deepCopy().without("cid")).bytes(), true);
    }

    private void push(byte[] recorded, boolean text) {
        if (this.link != null) {
            byte[] bytes = replaceId(recorded, this.recordedId, this.playerId);
            this.link.push(text ? Frame.text(bytes) : Frame.binary(bytes));
        }
    }

    /** The bot has signed in to this server, and so has another id than on the tape. */
    private static byte[] replaceId(byte[] frame, String id, String otherId) {
        return id.isEmpty()
                ? frame
                : new String(frame, StandardCharsets.ISO_8859_1)
                        .replace(id, otherId)
                        .getBytes(StandardCharsets.ISO_8859_1);
    }

    private void cut() {
        if (this.link != null) {
            this.link.cut();
            this.link = null;
        }
    }

    /** Ends the replay, so that the bot comes back to the game. */
    void stop() {
        this.timer.cancel();
        this.failure = isOver() ? this.failure : "The replay was ended by reset(), or by another for the same player";
        cut();
        if (this.pendingConnect != null) {
            this.pendingConnect.link().cut();
        }
    }

    public boolean isOver() {
        return this.failure != null || this.next == this.tape.lines.size();
    }

    public @Nullable String failure() {
        return this.failure;
    }

    public @Nullable String difference() {
        return this.comparison.difference();
    }

    /** Returns the frames that were compared, with the player's id as it is on this server. */
    public List<JsonNode> sent() {
        return this.comparison.sent().stream()
                .map((frame) -> Json.parse(replaceId(Json.bytes(frame), this.recordedId, this.playerId)))
                .toList();
    }

    /** A new socket, whose {@code session.connect} the tape has yet to answer. */
    private record PendingConnect(OrderedSocket link, JsonNode request) {}

    /** Turns a tape's acks into the stamps that the bot uses now, so that each leaves as many inputs waiting as it did. */
    private static final class AckTranslator {

        private final List<Long> recorded = new ArrayList<>();

        private final List<Long> current = new ArrayList<>();

        private final boolean beginsMidway;

        AckTranslator(boolean beginsMidway) {
            this.beginsMidway = beginsMidway;
        }

        void sentOnTape(JsonNode frame) {
            note(frame, this.recorded);
        }

        void sentByBot(JsonNode frame) {
            note(frame, this.current);
        }

        private static void note(JsonNode frame, List<Long> stamps) {
            if (frame.path("seq").isIntegralNumber()) {
                stamps.add(frame.path("seq").asLong());
            }
        }

        /** Returns the number to acknowledge, or nothing if the bot has sent no input that it could cover. */
        OptionalLong ack(long seq) {
            int index = this.recorded.lastIndexOf(seq);
            if (index < 0) {
                // Either it covers input from before the tape, or it is a number of the game's own.
                boolean isEarlier = this.beginsMidway && (this.recorded.isEmpty() || seq < this.recorded.get(0));
                return isEarlier ? OptionalLong.empty() : OptionalLong.of(seq);
            }
            int covered = this.current.size() - (this.recorded.size() - index);
            return (covered >= 0) ? OptionalLong.of(this.current.get(covered)) : OptionalLong.empty();
        }
    }
}
