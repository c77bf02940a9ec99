package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Chat channels, direct messages and presence. */
public final class Chat {

    private static final int MAX_CHANNELS = 32;

    private static final int MAX_CONTENT_BYTES = 2000;

    private static final int MAX_MESSAGES = 100;

    private static final long IDLE_MILLIS = 60_000;

    private static final Pattern CHANNEL = Pattern.compile("(global|dm|world|zone|prox|room):.*", Pattern.DOTALL);

    private final Map<Session, Joins> joined = new LinkedHashMap<>();

    /** The channels that a test has opened, and to whom. */
    private final Map<String, Predicate<String>> allowed = new HashMap<>();

    private final Sessions sessions;
    private final Timers timers;
    private final Predicate<String> isPlayer;
    /** Given a world's id and a player's, says whether the player is a member. */
    private final BiPredicate<String, String> inWorld;

    private final Consumer<ObjectNode> history;

    private final Map<String, Channel> channels = new HashMap<>();

    public Chat(
            Sessions sessions,
            Timers timers,
            Predicate<String> isPlayer,
            BiPredicate<String, String> inWorld,
            Consumer<ObjectNode> history) {
        this.sessions = sessions;
        this.timers = timers;
        this.isPlayer = isPlayer;
        this.inWorld = inWorld;
        this.history = history;
    }

    /** Returns the latest messages, oldest first. Reading them keeps the channel in use. */
    public List<ObjectNode> latest(String id, long limit) {
        Channel channel = this.channels.get(id);
        if (channel == null) {
            return List.of();
        }
        channel.usedAt = this.timers.now();
        return channel.messages.stream()
                .skip(Math.max(0, channel.messages.size() - limit))
                .map((message) -> message.deepCopy().without("channel_id"))
                .toList();
    }

    /** Returns the operator's row for each channel. */
    public Stream<ObjectNode> summaries() {
        return this.channels.keySet().stream()
                .map((id) -> Json.object("channel_id", id).put("members", memberCount(id)));
    }

    public void forgetMessages() {
        this.channels.values().forEach((channel) -> channel.messages.clear());
    }

    public void endChannels() {
        this.channels.clear();
    }

    public Set<String> channelsOf(Session session) {
        return Set.copyOf(this.joined.getOrDefault(session, new Joins()).all());
    }

    public void allow(String channel, Predicate<String> players) {
        this.allowed.put(channel, players);
    }

    /** Sends a message that no rule is applied to, as a script's is. */
    public void post(String channel, String senderId, String content) {
        publish(channel, message(channel, senderId, content));
    }

    public void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("chat.join", this::join);
        commands.put("chat.leave", this::leave);
        commands.put("chat.send", this::send);
        commands.put("dm.send", this::direct);
        commands.put("presence.update", this::presence);
    }

    public void dropped(Session session) {
        this.joined.remove(session);
    }

    private void join(Command command) {
        String channel = command.selector("channel_id");
        ErrorCode.INVALID_CHANNEL.throwIf(!isValid(channel));
        authorize(channel, command.playerId());
        Joins joins = this.joined.computeIfAbsent(command.session(), (session) -> new Joins());
        ErrorCode.TOO_MANY_CHANNELS.throwIf(joins.limited().size() >= MAX_CHANNELS);
        open(channel);
        joins.all().add(channel);
        joins.limited().add(channel);
        command.reply("chat.joined", Json.object("channel_id", channel));
    }

    private void leave(Command command) {
        String channel = command.selector("channel_id");
        Joins joins = this.joined.getOrDefault(command.session(), new Joins());
        joins.all().remove(channel);
        joins.limited().remove(channel);
        command.reply("chat.left", Json.object("channel_id", channel));
    }

    private void send(Command command) {
        String channel = command.required("channel_id").stringValue("");
        JsonNode content = command.required("content");
        if (content.isString() && Json.utf8Length(content.stringValue()) <= MAX_CONTENT_BYTES) {
            authorize(channel, command.playerId());
            post(channel, command.playerId(), content.stringValue());
        }
    }

    private void direct(Command command) {
        JsonNode recipient = command.required("recipient_id");
        JsonNode content = command.required("content");
        ErrorCode.require(recipient.isString() && content.isString(), "invalid_input");
        String channel = sendDirect(command.playerId(), recipient.stringValue(), content.stringValue());
        command.reply("dm.sent", Json.object("channel_id", channel));
    }

    /** Sends a direct message, and returns its channel. */
    public String sendDirect(String senderId, String recipientId, String content) {
        int bytes = Json.utf8Length(content);
        ErrorCode.CONTENT_EMPTY.throwIf(bytes == 0);
        ErrorCode.CONTENT_TOO_LARGE.throwIf(bytes > MAX_CONTENT_BYTES);
        String channel = directChannel(senderId, recipientId);
        ObjectNode message = message(channel, senderId, content);
        publish(channel, message);
        this.sessions.push(recipientId, Frame.of("dm.message", message));
        return channel;
    }

    public static String directChannel(String playerId, String otherId) {
        return Stream.of(playerId, otherId).sorted().collect(Collectors.joining(":", "dm:", ""));
    }

    private void presence(Command command) {
        JsonNode status = command.object().has("status") ? command.object().path("status") : Json.tree("online");
        command.session().status = status.stringValue(status.toString());
        command.reply("presence.updated", Json.object("status", status));
    }

    private void publish(String channel, ObjectNode message) {
        open(channel).add(message);
        this.history.accept(message);
        Frame frame = Frame.of("chat.message", message);
        this.joined.forEach((session, joins) ->
                joins.all().stream().filter(channel::equals).forEach((join) -> session.push(frame)));
    }

    /** A Lua game cannot declare a global channel and there are no groups, so those are closed until a test opens them. */
    public void authorize(String channel, String playerId) {
        List<String> parts = List.of(channel.split(":", -1));
        boolean allowed = isValid(channel)
                && switch (parts.get(0)) {
                    case "world" -> parts.size() == 2 && this.inWorld.test(parts.get(1), playerId);
                    case "zone", "prox" -> this.inWorld.test(parts.get(1), playerId);
                    case "dm" ->
                        parts.size() == 3
                                && parts.contains(playerId)
                                && parts.stream().skip(1).allMatch(this.isPlayer);
                    default -> false;
                };
        ErrorCode.FORBIDDEN.throwIf(!allowed
                && !this.allowed.getOrDefault(channel, (anyone) -> false).test(playerId));
    }

    public static boolean isValid(String channel) {
        return Json.utf8Length(channel) <= 256 && CHANNEL.matcher(channel).matches();
    }

    private ObjectNode message(String channel, String senderId, String content) {
        return Json.object("sender_id", senderId)
                .put("content", content)
                .put("channel_id", channel)
                .put("sent_at", this.timers.epochMillis());
    }

    private Channel open(String id) {
        return this.channels.computeIfAbsent(id, Channel::new);
    }

    private long memberCount(String id) {
        return this.joined.values().stream()
                .mapToLong((joins) -> Collections.frequency(joins.all(), id))
                .sum();
    }

    /** A channel that is in use, with its latest messages. It ends when it has no member and a minute of silence. */
    private final class Channel {

        private final Deque<ObjectNode> messages = new ArrayDeque<>(1);

        private final String id;

        private long usedAt = Chat.this.timers.now();

        private Channel(String id) {
            this.id = id;
            Chat.this.timers.after(IDLE_MILLIS, this::endIfIdle);
        }

        void add(ObjectNode message) {
            this.usedAt = Chat.this.timers.now();
            this.messages.add(message);
            if (this.messages.size() > MAX_MESSAGES) {
                this.messages.remove();
            }
        }

        private void endIfIdle() {
            long left = this.usedAt + IDLE_MILLIS - Chat.this.timers.now();
            if (left > 0 || memberCount(this.id) > 0) {
                Chat.this.timers.after((left > 0) ? left : IDLE_MILLIS, this::endIfIdle);
            } else {
                Chat.this.channels.remove(this.id, this);
            }
        }
    }

    /**
     * A socket's channels.
     *
     * @param all each as often as it was joined and not left, which is how many copies of a message it gets
     * @param limited those that count towards the limit, which the first leave ends
     */
    private record Joins(List<String> all, Set<String> limited) {

        Joins() {
            this(new ArrayList<>(), new HashSet<>());
        }
    }
}
