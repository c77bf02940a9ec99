package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.Placement;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.internal.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what the server has said of a client's match, and times the wait for it and its states. Callers hold the
 * client's lock, except to read the latest.
 */
final class MatchFeed {

    private static final long NEVER = Long.MIN_VALUE;

    private final Placement placement;

    private final PlacementDriver driver;

    private final PlayState play;

    private final Connection connection;

    private volatile @Nullable MatchSnapshot latest;

    private List<String> roster = List.of();

    private boolean isUnderWay;

    private long queuedAt = NEVER;

    private long lastStateAt;

    MatchFeed(PlacementDriver driver, PlayState play) {
        this.placement = driver.placement;
        this.driver = driver;
        this.play = play;
        this.connection = driver.connection;
    }

    /** Reads any frame, once the placement has. A socket can hear the states of a match that its player is not in. */
    void received(Frame frame, String playerId) {
        switch (frame.type()) {
            case "match.state" -> {
                if (this.placement.isIn(PlaceType.MATCH)) {
                    state(new MatchSnapshot(playerId, this.roster, frame.payload()));
                } else {
                    this.driver.run(new PlacementEvent.Heard(PlaceType.MATCH));
                }
            }
            case "match.joined" -> {
                MatchInfo match = frame.payload().as(MatchInfo.class);
                seated(playerId, match.players(), !"waiting".equals(match.status()));
            }
            // A ticket outlives its socket, and is confirmed again on the next.
            case "matchmaker.queued" ->
                this.queuedAt = (this.queuedAt == NEVER) ? this.connection.now() : this.queuedAt;
            case "matchmaker.removed", "match.matchmaker_expired", "match.matchmaker_failed" -> leftQueue();
            case "match.matched" -> {
                if (this.queuedAt != NEVER) {
                    this.connection.meters().matched(this.connection.now() - this.queuedAt);
                }
                leftQueue();
                if (!frame.payload().json().has("player_ids")) {
                    seated(playerId, frame.payload().as(Matched.class).players(), true);
                }
            }
            default -> {}
        }
    }

    private void seated(String playerId, List<String> roster, boolean isUnderWay) {
        if (this.placement.isIn(PlaceType.MATCH)) {
            this.isUnderWay |= isUnderWay;
            this.roster = List.copyOf(roster);
            if (!hasStarted()) {
                this.latest = new MatchSnapshot(playerId, this.roster, null);
            }
        }
    }

    private void state(MatchSnapshot snapshot) {
        boolean isFirst = !hasStarted();
        this.latest = snapshot;
        long now = this.connection.now();
        this.placement.recordActivity(PlaceType.MATCH);
        if (isFirst) {
            this.driver.run(new PlacementEvent.Heard(PlaceType.MATCH));
            this.play.matchStarted();
        } else {
            this.connection.meters().matchStateReceived(now - this.lastStateAt);
        }
        this.lastStateAt = now;
    }

    private boolean hasStarted() {
        MatchSnapshot latest = this.latest;
        return latest != null && latest.hasStarted();
    }

    /** Says whether the client is in a match that no longer waits for players, even if its first state is still to come. */
    boolean isUnderWay() {
        return this.isUnderWay || hasStarted();
    }

    /** Returns {@code null} outside a match. */
    @Nullable
    MatchSnapshot latest() {
        return this.latest;
    }

    void leftQueue() {
        this.queuedAt = NEVER;
    }

    void clear() {

        this.isUnderWay = false;
        this.latest = null;
        this.roster = List.of();
    }
}
