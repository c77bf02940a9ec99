package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.client.AsobiWorld;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.WorldList;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.WorldView;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** The one implementation of {@link AsobiWorld}. */
final class WorldFacet implements AsobiWorld {

    private final Player player;

    WorldFacet(Player player) {
        this.player = player;
    }

    @Override
    public CompletableFuture<WorldInfo> join(String worldId) {
        return join(worldId, Map.of());
    }

    @Override
    public CompletableFuture<WorldInfo> join(String worldId, Map<String, ?> ctx) {
        return enter(Entry.byId(Kind.WORLD, worldId, ctx));
    }

    @Override
    public CompletableFuture<WorldInfo> create(String mode) {
        return enter(new Entry(Kind.WORLD, "world.create", mode, Map.of()));
    }

    @Override
    public CompletableFuture<WorldInfo> findOrCreate(String mode) {
        return enter(Entry.byMode(Kind.WORLD, mode, Map.of()));
    }

    private CompletableFuture<WorldInfo> enter(Entry entry) {
        return this.player.requests.submit(() -> this.player.reentry.enter(entry), WorldInfo.class);
    }

    @Override
    public CompletableFuture<List<WorldInfo>> list() {
        return list(ListFilter.any());
    }

    @Override
    public CompletableFuture<List<WorldInfo>> list(ListFilter filter) {
        return this.player.requests.submit(
                () -> this.player.requests.call("world.list", filter.toMap(), null),
                (reply) -> reply.payload().as(WorldList.class).worlds());
    }

    @Override
    public CompletableFuture<Void> leave() {
        return this.player.requests.submit(() -> this.player.reentry.leave(Kind.WORLD), Void.class);
    }

    @Override
    public OptionalLong input(Object input) {
        return this.player.inputs.world(input);
    }

    @Override
    public void resync(Zone zone) {
        synchronized (this.player) {
            this.player.resyncs.ask(zone);
        }
    }

    @Override
    public WorldView view() {
        return this.player.world.view();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <I> Prediction predict(BiFunction<GameEntity, I, GameEntity> step) {
        return predict(Object.class, (entity, input) -> step.apply(entity, (I) input));
    }

    @Override
    public <I> Prediction predict(Class<I> inputType, BiFunction<GameEntity, I, GameEntity> step) {
        return this.player.inputs.predict(inputType, step);
    }
}
