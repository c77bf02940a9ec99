package dev.asobi.spring.client.internal;

import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.EntityTracker;
import org.jspecify.annotations.Nullable;

/** Turns one view after another into {@code entity.*} events. It compares on the lane, so a shed tick loses none. */
final class EntityEvents {

    private final EntityTracker tracker = new EntityTracker();

    private final Player player;

    private final Dispatcher dispatcher;

    private volatile @Nullable WorldView settled;

    EntityEvents(Player player, Dispatcher dispatcher) {
        this.player = player;
        this.dispatcher = dispatcher;
    }

    void advance(WorldView view) {
        this.tracker.advance(
                view,
                this.player.connection.now(),
                (topic, change) -> this.dispatcher.deliverNow(
                        this.dispatcher.derived(topic, view, change::entity, change, change.entity())));
        this.settled = this.tracker.hasDepartures() ? null : view;
    }

    /** Says whether there may be something to report and the lane is free to. */
    boolean isSweepDue(WorldView view) {
        return this.settled != view && this.dispatcher.lane.stuckFor(this.player.connection.now()) == 0;
    }
}
