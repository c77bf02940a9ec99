package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Refusal;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The live worlds, or the live matches, with the rules of listing and joining that they have in common.
 *
 * @param <P> the kind of place
 */
public abstract class Lobby<P extends Place> {

    private static final int MAX_PLACES = 1000;

    private static final Logger logger = System.getLogger(Lobby.class.getName());

    /** By id, oldest first. */
    protected final Map<String, P> places = new LinkedHashMap<>();

    protected final GameHost host;

    protected final ActivityLog activity;

    /** How frames name the kind of place: {@code world} or {@code match}. */
    private final String kind;

    protected Lobby(String kind, GameHost host, ActivityLog activity) {
        this.kind = kind;
        this.host = host;
        this.activity = activity;
    }

    public @Nullable P get(String id) {
        return this.places.get(id);
    }

    /** Returns the newest place that has the player. A world has its players for a while after it has finished. */
    public @Nullable P of(String playerId) {
        return this.places.values().stream()
                .filter((place) -> place.has(playerId))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    public void remove(P place) {
        this.places.remove(place.id, place);
    }

    /** Starts a place, and returns {@code null} if its script cannot. */
    protected @Nullable P start(Supplier<P> factory) {
        try {
            P place = factory.get();
            this.places.put(place.id, place);
            return place;
        } catch (ScriptCrash crash) {
            return null;
        }
    }

    /** Refuses to start one more place if there are too many, unless limits are off. */
    protected void requireCapacity() {
        ErrorCode.require(
                this.places.size() < MAX_PLACES || !this.host.limits.areEnforced(), this.kind + "_capacity_reached");
    }

    /** Joins the place whose id the command gives. */
    protected void join(Command command, ErrorCode notFound) {
        P place = notFound.throwIfNull(get(command.selector(this.kind + "_id")));
        countJoin(command);
        seat(command, place, context(command));
    }

    /** Seats the command's player, or throws a {@link Refusal}. */
    protected void seat(Command command, P place, JsonNode context) {
        place.join(command.playerId(), context);
        this.activity.count(ActivityLog.Event.JOIN);
        command.reply(this.kind + ".joined", place.describe(true));
    }

    /** Counts an attempt to join against the player's limit, whether or not the join then succeeds. */
    protected void countJoin(Command command) {
        ErrorCode.JOIN_RATE_LIMITED.throwIf(!this.host.limits.admits(Limits.Limit.JOIN, command.playerId()));
    }

    /** Returns the join context, which must be small and flat. */
    protected static JsonNode context(Command command) {
        JsonNode context = command.payload().path("ctx");
        ErrorCode.require(context.isMissingNode() || context.isObject(), "invalid_join_ctx");
        ErrorCode.require(context.size() <= 8, "join_ctx_too_many_keys");
        for (Map.Entry<String, JsonNode> entry : context.properties()) {
            JsonNode value = entry.getValue();
            ErrorCode.require(Json.utf8Length(entry.getKey()) <= 64, "join_ctx_key_too_long");
            ErrorCode.require(
                    value.isString() || value.isBoolean() || value.isIntegralNumber(), "invalid_join_ctx_value");
            ErrorCode.require(Json.utf8Length(value.asString()) <= 256, "join_ctx_value_too_long");
        }
        return context;
    }

    /** Answers with the listings that pass the command's filters, under this key. */
    protected void list(Command command, String key) {
        JsonNode mode = command.payload().path("mode");
        JsonNode capacity = command.payload().path("has_capacity");
        JsonNode joinable = command.payload().path("joinable");
        ErrorCode.require(
                mode.isMissingNode() || (mode.isString() && Json.utf8Length(mode.asString()) <= 64),
                "invalid_mode_filter");
        ErrorCode.require(capacity.isMissingNode() || capacity.isBoolean(), "invalid_has_capacity_filter");
        ErrorCode.require(joinable.isMissingNode() || joinable.isBoolean(), "invalid_joinable_filter");
        List<ObjectNode> listings = this.places.values().stream()
                .filter((place) -> place.isRunning() && place.listed)
                .map((place) -> place.describe(false))
                .filter((place) -> mode.isMissingNode() || mode.equals(place.path("mode")))
                .filter((place) -> !capacity.booleanValue(false)
                        || place.path("player_count").asInt()
                                < place.path("max_players").asInt())
                .filter((place) ->
                        joinable.isMissingNode() || !place.has("joinable") || joinable.equals(place.path("joinable")))
                .toList();
        command.reply(this.kind + ".list", Json.object(key, listings));
    }

    /** Finds a mode that is played in this kind of place, and that allows quick play if the player asks for that. */
    protected Mode mode(String name, boolean quickPlay) {
        Mode mode = this.host.game.mode(name);
        if (mode == null || (mode.world() != null) != this.kind.equals("world")) {
            throw ErrorCode.failed((mode == null) ? "not_found" : "wrong_mode_type");
        }
        ErrorCode.require(!quickPlay || mode.quickPlay(), "quick_play_disabled");
        return mode;
    }

    /** For what the server does on a player's behalf, where no client waits for a reply. */
    public static void ignoringRefusal(Runnable attempt) {
        try {
            attempt.run();
        } catch (Refusal refusal) {
            logger.log(Level.DEBUG, "Refused with nobody to tell: {0}", refusal.reason());
        }
    }
}
