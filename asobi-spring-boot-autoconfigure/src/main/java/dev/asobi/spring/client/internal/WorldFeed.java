package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.internal.dispatch.Dispatcher;
import dev.asobi.spring.client.internal.input.Inputs;
import dev.asobi.spring.client.internal.input.Resyncs;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.client.internal.placement.PlacementEvent;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.support.internal.ClientEvents.DropReason;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.TickResult;
import dev.asobi.spring.world.internal.WorldModel;
import org.jspecify.annotations.Nullable;

/**
 * Applies a client's ticks to its view, and passes the consequences to input, resyncs, placement and the listeners.
 * Callers hold the client's lock.
 */
final class WorldFeed {

    private static final String TEXT_WIRE_WARNING =
            "is changing to the text wire on a new socket, which respawns it unless the game sets player_ttl_ms."
                    + " A zone holds a nested field or more than 32 field names, and the server's binary frames for it"
                    + " cannot be read. Set asobi.wire to json for this game";

    private final ClientSpec spec;

    private final WorldModel world;

    private final Inputs inputs;

    private final Resyncs resyncs;

    private final Dispatcher dispatcher;

    private final PlacementDriver driver;

    private final boolean followsZone;

    private boolean wasCleared;

    private @Nullable Zone lastZone;

    /** The zone whose next keyframe placement asked for as a probe. Listeners do not get that frame. */
    private @Nullable Zone probedZone;

    WorldFeed(
            ClientSpec spec,
            WorldModel world,
            Inputs inputs,
            Resyncs resyncs,
            Dispatcher dispatcher,
            PlacementDriver driver) {
        this.spec = spec;
        this.world = world;
        this.inputs = inputs;
        this.resyncs = resyncs;
        this.dispatcher = dispatcher;
        this.driver = driver;
        this.followsZone = spec.plan().followsZone();
    }

    void tick(Frame frame, WorldTick tick) {
        WorldView before = this.world.view();
        TickResult result = this.world.apply(frame);
        TickResult.Outcome outcome = result.outcome();
        Frame heard = result.forListeners(frame);
        boolean isZoneExit = tick.frameSeq() == null && tick.zone() != null;
        this.driver.placement.recordActivity(PlaceType.WORLD);
        this.lastZone = isZoneExit ? this.lastZone : tick.zone();
        if (isZoneExit && removesSelf(heard, before)) {
            this.inputs.mayBeLost();
            this.dispatcher.leftOwnZone();
        } else if (outcome == TickResult.Outcome.KEYFRAME) {
            // A zone that the player leaves before its first broadcast there may have nothing to remove in a zone exit.
            if (before.self().isEmpty()) {
                this.inputs.mayBeLost();
            }
            this.driver.run(new PlacementEvent.Heard(PlaceType.WORLD));
        } else if (outcome == TickResult.Outcome.GAP) {
            this.spec.group().meters().worldGap();
        } else if (outcome == TickResult.Outcome.NEEDS_TEXT && this.driver.connection.changeToTextWire()) {
            this.driver.connection.warn("text wire", () -> TEXT_WIRE_WARNING);
        }
        Zone ownZone = this.followsZone ? this.world.selfZone() : null;
        if (ownZone != null && !ownZone.equals(this.driver.placement.zone())) {
            this.driver.run(new PlacementEvent.ZoneEntered(ownZone));
        }
        for (int zone = 0; zone < result.zonesLeftOut(); zone++) {
            reportZoneLeftOut();
        }
        this.resyncs.advance();
        if (tick.keyframe() && this.probedZone != null && this.probedZone.equals(tick.zone())) {
            this.probedZone = null;
            this.dispatcher.viewChanged();
        } else {
            this.dispatcher.dispatch(heard, false);
        }
        this.driver.announce();
    }

    private void reportZoneLeftOut() {
        String message =
                "The view of %s has no room for a zone, and leaves out its entities. To see them, raise asobi.max-view-size";
        this.spec.group().meters().frameDropped(DropReason.VIEW_FULL);
        this.spec.group().log().warn("view full", () -> message.formatted(this.spec.name()));
    }

    private static boolean removesSelf(Frame zoneExit, WorldView before) {
        String self = before.self().map(GameEntity::id).orElse(null);
        return zoneExit.payload().as(WorldTick.class).updates().stream()
                .anyMatch((update) -> update.id().equals(self));
    }

    /** Asks for the last zone's keyframe, which shows that the player is still in the world. */
    void requestKeyframe() {
        if (this.lastZone != null) {
            this.probedZone = this.lastZone;
            this.resyncs.ask(this.lastZone);
        }
    }

    void clear() {
        this.world.clear();
        this.resyncs.reset();
        this.lastZone = null;
        this.probedZone = null;
        this.wasCleared = true;
    }

    /** Reports that the view was cleared. It waits for this call, so that listeners first hear the frame that says why. */
    void announce() {
        if (this.wasCleared) {
            this.wasCleared = false;
            this.dispatcher.viewChanged();
        }
    }
}
