package dev.asobi.spring.client.internal;

import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.world.WorldView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A match at one moment. Its state is decoded only when someone asks, and on that caller's thread. */
public final class MatchSnapshot {

    private final String playerId;

    private final List<String> roster;

    private final @Nullable GameData payload;

    private volatile @Nullable MatchState state;

    private volatile @Nullable WorldView view;

    /**
     * Creates a snapshot.
     *
     * @param roster who was there when the player came in
     * @param payload of the latest {@code match.state}, or {@code null} while the match waits for players
     */
    MatchSnapshot(String playerId, List<String> roster, @Nullable GameData payload) {
        this.playerId = playerId;
        this.roster = roster;
        this.payload = payload;
    }

    public boolean hasStarted() {
        return this.payload != null;
    }

    Optional<MatchState> state() {
        if (this.state == null && this.payload != null) {
            this.state = this.payload.as(MatchState.class);
        }
        return Optional.ofNullable(this.state);
    }

    /** The server announces no joins or leaves, so only the game's state can be newer than the roster. */
    List<String> players() {
        List<String> shown = new ArrayList<>();
        if (this.payload != null) {
            JsonNode players = this.payload.json().path("players");
            shown.addAll(players.propertyNames());
            if (players.isArray()) {
                players.valueStream()
                        .map((player) -> player.isObject() ? player.path("id") : player)
                        .filter(JsonNode::isString)
                        .forEach((id) -> shown.add(id.asString()));
            }
        }
        // A game that leaves this player out goes by something else, such as seats or names.
        return shown.contains(this.playerId) ? List.copyOf(shown) : this.roster;
    }

    /** Returns the state's entities as a view. */
    public WorldView view() {
        WorldView view = this.view;
        if (view == null) {
            Map<String, GameEntity> byId = new LinkedHashMap<>();
            state().ifPresent((state) -> state.entities().forEach((entity) -> byId.putIfAbsent(entity.id(), entity)));
            view = WorldView.of(this.playerId, byId.values());
            this.view = view;
        }
        return view;
    }
}
