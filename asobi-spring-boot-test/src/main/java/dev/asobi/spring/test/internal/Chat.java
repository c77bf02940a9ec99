package dev.asobi.spring.test.internal;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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

    private final Map<Session, Set<String>> joined = new LinkedHashMap<>();

    private final Backend backend;

    Chat(Backend backend) {
        this.backend = backend;
    }

    public Set<String> channelsOf(Session session) {
        return Set.copyOf(this.joined.getOrDefault(session, Set.of()));
    }

    void addTo(Map<String, Consumer<Command>> commands) {
        commands.put("chat.join", this::join);
        commands.put("chat.leave", this::leave);
        commands.put("chat.send", this::send);
        commands.put("dm.send", this::direct);
        commands.put("presence.update", this::presence);
    }

    void dropped(Session session) {
        this.joined.remove(session);
    }

    private void join(Command command) {
        String channel = command.selector("channel_id");
        if (!isValid(channel)) {
            throw ErrorCode.INVALID_CHANNEL.refusal();
        }
        authorize(channel, command.playerId());
        Set<String> channels = this.joined.computeIfAbsent(command.session(), session -> new HashSet<>());
        if (channels.size() >= MAX_CHANNELS) {
            throw ErrorCode.TOO_MANY_CHANNELS.refusal();
        }
        channels.add(channel);
        command.reply("chat.joined", Json.object("channel_id", channel));
    }

    private void leave(Command command) {
        String channel = command.selector("channel_id");
        this.joined.getOrDefault(command.session(), new HashSet<>()).remove(channel);
        command.reply("chat.left", Json.object("channel_id", channel));
    }

    private void send(Command command) {
        String channel = command.required("channel_id").stringValue("");
        JsonNode content = command.required("content");
        if (content.isString() && Json.utf8Length(content.stringValue()) <= MAX_CONTENT_BYTES) {
            authorize(channel, command.playerId());
            publish(channel, message(channel, command.playerId(), content.stringValue()));
        }
    }

    private void direct(Command command) {
        JsonNode recipient = command.required("recipient_id");
        JsonNode content = command.required("content");
        Lobby.require(recipient.isString() && content.isString(), "invalid_input");
        int bytes = Json.utf8Length(content.stringValue());
        if (bytes == 0 || bytes > MAX_CONTENT_BYTES) {
            throw ((bytes == 0) ? ErrorCode.CONTENT_EMPTY : ErrorCode.CONTENT_TOO_LARGE).refusal();
        }
        String channel = Stream.of(command.playerId(), recipient.stringValue())
                .sorted()
                .collect(Collectors.joining(":", "dm:", ""));
        ObjectNode message = message(channel, command.playerId(), content.stringValue());
        publish(channel, message);
        this.backend.sessions().push(recipient.stringValue(), Frame.of("dm.message", message));
        command.reply("dm.sent", Json.object("channel_id", channel));
    }

    private void presence(Command command) {
        JsonNode status = command.object().has("status") ? command.object().path("status") : Json.tree("online");
        command.session().status = status.stringValue(status.toString());
        command.reply("presence.updated", Json.object("status", status));
    }

    private void publish(String channel, ObjectNode message) {
        Frame frame = Frame.of("chat.message", message);
        this.joined.forEach((session, channels) -> {
            if (channels.contains(channel)) {
                session.push(frame);
            }
        });
    }

    /** No mode declares a global channel and there are no groups, so those are closed to all. */
    private void authorize(String channel, String playerId) {
        List<String> parts = List.of(channel.split(":", -1));
        boolean allowed = isValid(channel)
                && switch (parts.get(0)) {
                    case "world" -> parts.size() == 2 && isIn(parts.get(1), playerId);
                    case "zone", "prox" -> isIn(parts.get(1), playerId);
                    case "dm" ->
                        parts.size() == 3
                                && parts.contains(playerId)
                                && parts.stream()
                                        .skip(1)
                                        .allMatch(id -> this.backend.accounts().get(id) != null);
                    default -> false;
                };
        if (!allowed) {
            throw ErrorCode.FORBIDDEN.refusal();
        }
    }

    private boolean isIn(String worldId, String playerId) {
        World world = this.backend.worlds().get(worldId);
        return world != null && world.has(playerId);
    }

    private static boolean isValid(String channel) {
        return Json.utf8Length(channel) <= 256 && CHANNEL.matcher(channel).matches();
    }

    private static ObjectNode message(String channel, String senderId, String content) {
        return Json.object("sender_id", senderId)
                .put("content", content)
                .put("channel_id", channel)
                .put("sent_at", System.currentTimeMillis());
    }
}
