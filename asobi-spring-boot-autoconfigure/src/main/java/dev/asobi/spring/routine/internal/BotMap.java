package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.navigation.internal.DefaultNavigationMap;
import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.protocol.WorldTerrain;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One bot's use of its map: has the navigators of the world and the match that it is in, and feeds them terrain. */
final class BotMap {

    /** As many as a view has zones. */
    private static final int MAX_EARLY_TERRAIN = 256;

    /** The server sends the terrain round a new player before it names the world. */
    private final Deque<WorldTerrain> earlyTerrain = new ArrayDeque<>(0);

    private final Membership world = new Membership(AsobiPlace.Kind.WORLD);

    private final Membership match = new Membership(AsobiPlace.Kind.MATCH);

    private final DefaultAsobiClient client;

    private final DefaultNavigationMap map;

    BotMap(DefaultAsobiClient client, DefaultNavigationMap map) {
        this.client = client;
        this.map = map;
    }

    /** Enters the places that the client is now in, and leaves the others. Called on the lane. */
    void update() {
        List<AsobiPlace> places = this.client.isClosed() ? List.of() : this.client.commitments();
        this.world.update(places);
        this.match.update(places);
        Navigator navigator = this.world.navigator;
        while (navigator != null && !this.earlyTerrain.isEmpty()) {
            try {
                navigator.addTerrain(this.earlyTerrain.remove());
            } catch (RuntimeException ex) {
                this.client.runner().ran("world.terrain", null, null, ex, 0);
            }
        }
    }

    /** Returns the navigator of the place that the bot plays in, as of the last update. Safe on any thread. */
    @Nullable
    Navigator navigator() {
        Navigator navigator = (this.client.startedMatch() != null) ? this.match.navigator : this.world.navigator;
        if (navigator != null) {
            navigator.expireMarks(this.client.environment().scheduler().nanoTime());
        }
        return navigator;
    }

    boolean readsTerrain() {
        return this.map.readsTerrain();
    }

    /** Takes in a {@code world.terrain}. Called on the lane, and so ahead of any walk that starts later. */
    void addTerrain(WorldTerrain terrain) {
        if (this.earlyTerrain.size() == MAX_EARLY_TERRAIN) {
            this.earlyTerrain.remove();
        }
        this.earlyTerrain.add(terrain);
        update();
    }

    private final class Membership {

        private final AsobiPlace.Kind kind;

        private @Nullable String placeId;

        private volatile @Nullable Navigator navigator;

        Membership(AsobiPlace.Kind kind) {
            this.kind = kind;
        }

        private @Nullable String idIn(List<AsobiPlace> places) {
            for (AsobiPlace place : places) {
                if (place.kind() == this.kind) {
                    // The server does not name a place that it resumes for a new process, so that one is not shared.
                    boolean isUnnamed = place.id() == null
                            && BotMap.this.client.runner().play().epoch() != PlayState.NONE;
                    return isUnnamed ? "of " + BotMap.this.client.name() : place.id();
                }
            }
            return null;
        }

        void update(List<AsobiPlace> places) {
            String id = idIn(places);
            if (!Objects.equals(id, this.placeId)) {
                DefaultAsobiClient client = BotMap.this.client;
                String fleet = client.server() + "/" + client.runner().group().name();
                if (this.placeId != null) {
                    BotMap.this.map.leave(fleet, this.placeId);
                }
                this.placeId = id;
                this.navigator = (id != null)
                        ? BotMap.this.map.enter(fleet, id, client.environment().scheduler()::nanoTime)
                        : null;
            }
        }
    }
}
