package dev.asobi.spring.client.internal.placement;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where configuration wants a client.
 *
 * @param ctx the context for a place whose script refuses the player that the matchmaker brings
 * @param resumeWait how long a new socket listens for a resumed world before it asks about one
 * @param rejoinWhenMissing how long the player's entity may be gone before it joins again, or {@code null} for ever
 */
public record JoinPlan(
        @Nullable JoinRequest request,
        Map<String, ?> ctx,
        List<String> channels,
        Duration resumeWait,
        @Nullable Duration rejoinWhenMissing) {

    /** In a channel's name, this stands for the id of the current world or match. */
    public static final String PLACE_ID = "{id}";

    /** In a channel's name, this stands for the zone of the player's entity, as {@code X,Y}. */
    public static final String ZONE = "{zone}";

    public boolean followsZone() {
        return this.channels.stream().anyMatch((name) -> name.contains(ZONE));
    }

    public static JoinPlan nowhere(Duration resumeWait) {
        return new JoinPlan(null, Map.of(), List.of(), resumeWait, null);
    }
}
