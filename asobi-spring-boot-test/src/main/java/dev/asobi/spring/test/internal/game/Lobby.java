package dev.asobi.spring.test.internal.game;

import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Limits;
import dev.asobi.spring.test.internal.net.Refusal;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules that joining and listing have in common for worlds and matches. */
public final class Lobby {

    /** The most worlds at once, and the most matches. */
    public static final int MAX_PLACES = 1000;

    private static final Logger logger = System.getLogger(Lobby.class.getName());

    private final Game game;

    private final Limits limits;

    private final ActivityLog activity;

    public Lobby(Game game, Limits limits, ActivityLog activity) {
        this.game = game;
        this.limits = limits;
        this.activity = activity;
    }

    /** Refuses to start one more of something that has reached its limit, unless limits are off. */
    public void requireBelow(long count, int limit, String reason) {
        ErrorCode.require(count < limit || !this.limits.areEnforced(), reason);
    }

    /** Seats the command's player, or throws a {@link Refusal}. */
    public void seat(Command command, Place place, JsonNode context) {
        place.join(command.playerId(), context);
        this.activity.count(ActivityLog.Event.JOIN);
    }

    /** Counts an attempt to join against the player's limit, whether or not the join then succeeds. */
    public void countJoin(Command command) {
        if (!this.limits.admits(Limits.Limit.JOIN, command.playerId())) {
            throw ErrorCode.JOIN_RATE_LIMITED.refusal();
        }
    }

    /** Returns the join context, which must be small and flat. */
    public static JsonNode context(Command command) {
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

    /** Keeps the listings that pass the command's filters. */
    public static List<ObjectNode> filter(Command command, Stream<ObjectNode> listings) {
        JsonNode mode = command.payload().path("mode");
        JsonNode capacity = command.payload().path("has_capacity");
        JsonNode joinable = command.payload().path("joinable");
        ErrorCode.require(
                mode.isMissingNode() || (mode.isString() && Json.utf8Length(mode.asString()) <= 64),
                "invalid_mode_filter");
        ErrorCode.require(capacity.isMissingNode() || capacity.isBoolean(), "invalid_has_capacity_filter");
        ErrorCode.require(joinable.isMissingNode() || joinable.isBoolean(), "invalid_joinable_filter");
        return listings.filter(place -> mode.isMissingNode() || mode.equals(place.path("mode")))
                .filter(place -> !capacity.booleanValue(false)
                        || place.path("player_count").asInt()
                                < place.path("max_players").asInt())
                .filter(place ->
                        joinable.isMissingNode() || !place.has("joinable") || joinable.equals(place.path("joinable")))
                .toList();
    }

    /** For what the server does on a player's behalf, where no client waits for a reply. */
    public static void ignoringRefusal(Runnable attempt) {
        try {
            attempt.run();
        } catch (Refusal refusal) {
            logger.log(Level.DEBUG, "Refused with nobody to tell: {0}", refusal.reason());
        }
    }

    /** Finds a mode that is played in the given kind of place, and that allows quick play if the player asks for that. */
    public Mode mode(String name, boolean world, boolean quickPlay) {
        Mode mode = this.game.mode(name);
        if (mode == null || (mode.world() != null) != world) {
            throw ErrorCode.failed((mode == null) ? "not_found" : "wrong_mode_type");
        }
        ErrorCode.require(!quickPlay || mode.quickPlay(), "quick_play_disabled");
        return mode;
    }

    /** Refuses for a place that its script failed to start. */
    public static <T extends Place> T started(@Nullable T place) {
        if (place == null) {
            throw ErrorCode.SCRIPT_FAILED.refusal();
        }
        return place;
    }
}
