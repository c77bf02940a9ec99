package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.ArrayList;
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

    private final ChatChannels channels;

    public Chat(
            Sessions sessions,
            Timers timers,
            Predicate<String> isPlayer,
            BiPredicate<String, String> inWorld,
            Consumer<ObjectNode> history) {
        this.history = history;
        this.channels = new ChatChannels(
                timers,
                (channel) -> this.joined.values().stream()
                        .flatMap((joins) -> joins.all().stream())
                        .filter(channel::equals)
                        .count());
        this.sessions = sessions;
        this.timers = timers;
        this.isPlayer = isPlayer;
        this.inWorld = inWorld;
    }

    public ChatChannels channels() {
        return this.channels;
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
        if (!isValid(channel)) {
            throw ErrorCode.INVALID_CHANNEL.refusal();
        }
        authorize(channel, command.playerId());
        Joins joins = this.joined.computeIfAbsent(command.session(), (session) -> new Joins());
        if (joins.limited().size() >= MAX_CHANNELS) {
            throw ErrorCode.TOO_MANY_CHANNELS.refusal();
        }
        this.channels.open(channel);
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
        if (bytes == 0 || bytes > MAX_CONTENT_BYTES) {
            throw ((bytes == 0) ? ErrorCode.CONTENT_EMPTY : ErrorCode.CONTENT_TOO_LARGE).refusal();
        }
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
        this.channels.open(channel).add(message);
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
        if (!allowed && !this.allowed.getOrDefault(channel, (anyone) -> false).test(playerId)) {
            throw ErrorCode.FORBIDDEN.refusal();
        }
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
