package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiWorld;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.client.internal.input.Inputs;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.WorldList;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.Predictor;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** The one implementation of {@link AsobiWorld}. It uses the client's parts under the client's lock. */
record DefaultAsobiWorld(ClientSession session) implements AsobiWorld {

    @Override
    public CompletableFuture<WorldInfo> join(String worldId) {
        return join(worldId, Map.of());
    }

    @Override
    public CompletableFuture<WorldInfo> join(String worldId, Map<String, ?> ctx) {
        return this.session.requests.join(JoinRequest.byId(PlaceType.WORLD, worldId, ctx), WorldInfo.class);
    }

    @Override
    public CompletableFuture<WorldInfo> create(String mode) {
        return this.session.requests.join(
                new JoinRequest(PlaceType.WORLD, "world.create", mode, Map.of()), WorldInfo.class);
    }

    @Override
    public CompletableFuture<WorldInfo> findOrCreate(String mode) {
        return this.session.requests.join(JoinRequest.byMode(PlaceType.WORLD, mode, Map.of()), WorldInfo.class);
    }

    @Override
    public CompletableFuture<List<WorldInfo>> list() {
        return list(ListFilter.any());
    }

    @Override
    public CompletableFuture<List<WorldInfo>> list(ListFilter filter) {
        return this.session.requests.request(
                "world.list",
                filter.toMap(),
                (reply) -> reply.payload().as(WorldList.class).worlds());
    }

    @Override
    public CompletableFuture<Void> leave() {
        return this.session.requests.leave(PlaceType.WORLD, null);
    }

    @Override
    public OptionalLong input(Object input) {
        return input(input, OptionalLong.empty());
    }

    @Override
    public OptionalLong input(Object input, long seq) {
        return input(input, OptionalLong.of(OutgoingFrame.checkSeq(seq)));
    }

    private OptionalLong input(Object input, OptionalLong seq) {
        OutgoingFrame frame = this.session.requests.frame(Inputs.WORLD_INPUT, input);
        synchronized (this.session) {
            return this.session.inputs.world(frame, input, seq);
        }
    }

    @Override
    public void resync(Zone zone) {
        synchronized (this.session) {
            this.session.resyncs.ask(zone);
        }
    }

    @Override
    public WorldView view() {
        return this.session.world.view();
    }

    @Override
    @SuppressWarnings("unchecked")
    public <I> Prediction predict(BiFunction<GameEntity, I, GameEntity> step) {
        return predict(Object.class, (entity, input) -> step.apply(entity, (I) input));
    }

    @Override
    public <I> Prediction predict(Class<I> inputType, BiFunction<GameEntity, I, GameEntity> step) {
        Inputs inputs = this.session.inputs;
        Prediction prediction = new Predictor<>(
                inputType,
                step,
                () -> this.session.locked(inputs::basis),
                (closed) -> this.session.locked(() -> inputs.setPredicting(closed, false)));
        this.session.locked(() -> inputs.setPredicting(prediction, true));
        return prediction;
    }
}
