package dev.asobi.spring.test.internal.net;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Who is connected. A player can have several sockets, of which the server has yet to miss the old ones. */
public final class Sessions {

    public final WorldFaults worldFaults = new WorldFaults();

    private final Map<String, List<Session>> byPlayer = new LinkedHashMap<>();

    private final Set<OrderedSocket> links = new LinkedHashSet<>();

    /** A player's sessions, oldest first. */
    public List<Session> of(String playerId) {
        return this.byPlayer.getOrDefault(playerId, List.of());
    }

    /** Like {@link #of}, for a test that counts on the player being connected. */
    public List<Session> connected(String playerId) {
        if (of(playerId).isEmpty()) {
            throw new IllegalStateException("No player with the id " + playerId + " is connected");
        }
        return of(playerId);
    }

    public @Nullable Session newest(String playerId) {
        List<Session> sessions = of(playerId);
        return sessions.isEmpty() ? null : sessions.get(sessions.size() - 1);
    }

    public Set<String> playerIds() {
        return Set.copyOf(this.byPlayer.keySet());
    }

    /** Counts every open socket, authenticated or not. */
    public int sockets() {
        return this.links.size();
    }

    public void cutAll() {
        List.copyOf(this.links).forEach(OrderedSocket::cut);
    }

    public void setAllSilent(boolean silent) {
        List.copyOf(this.links).forEach(link -> link.setSilent(silent));
    }

    public void push(String playerId, Frame frame) {
        of(playerId).forEach(session -> session.push(frame));
    }

    /** Pushes an extension's event. */
    public void emit(String playerId, String module, String event, JsonNode data) {
        push(
                playerId,
                Frame.of(
                        "module.event",
                        Json.object("module", module).put("event", event).set("data", data)));
    }

    /** What a script's {@code game.send} does: one message under its old name and its new one. */
    public void sendGameMessage(String playerId, JsonNode message) {
        ObjectNode payload = Json.object("message", message).put("module", "lua");
        push(playerId, Frame.of("game.message", payload));
        push(playerId, Frame.of("module.message", payload));
    }

    void opened(OrderedSocket link) {
        this.links.add(link);
    }

    void closed(OrderedSocket link) {
        this.links.remove(link);
    }

    public void add(Session session) {
        this.byPlayer
                .computeIfAbsent(session.playerId, (id) -> new CopyOnWriteArrayList<>())
                .add(session);
    }

    public void remove(Session session) {
        of(session.playerId).remove(session);
        this.byPlayer.remove(session.playerId, List.of());
    }
}
