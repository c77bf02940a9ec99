package dev.asobi.spring.client;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.WorldView;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** A client's calls for worlds. Implemented by the library only. */
public interface AsobiWorld {

    /** Joins a world by its id. */
    CompletableFuture<WorldInfo> join(String worldId);

    /** Joins a world by its id, with a flat context for the game's script. */
    CompletableFuture<WorldInfo> join(String worldId, Map<String, ?> ctx);

    /** Creates a world and joins it. If it dies with its server, the client creates another. */
    CompletableFuture<WorldInfo> create(String mode);

    /** Joins a world of this mode, created if none has room. If it dies with its server, the client finds another. */
    CompletableFuture<WorldInfo> findOrCreate(String mode);

    /** Lists the listed worlds. */
    CompletableFuture<List<WorldInfo>> list();

    /** Lists the listed worlds that pass a filter. */
    CompletableFuture<List<WorldInfo>> list(ListFilter filter);

    /** Leaves the world. If {@code asobi.join} put the client there, it stays out until your next join. */
    CompletableFuture<Void> leave();

    /**
     * Sends input, stamped so that its ack can be timed.
     *
     * @param input a record, bean or map
     * @return its stamp, or nothing if it was dropped because the client is in no world
     */
    OptionalLong input(Object input);

    /**
     * Sends input under the game's own number, for a game whose script acks that number in place of the stamp.
     *
     * @param input a record, bean or map
     * @param seq the number that the game will ack for it, from 0 to 2^53-1
     * @return that number, or nothing if the input was dropped because the client is in no world
     */
    OptionalLong input(Object input, long seq);

    /** Asks for a zone's keyframe, within the server's limit. The client does so by itself after a gap. */
    void resync(Zone zone);

    /** {@return the latest view, which is empty outside a world} */
    WorldView view();

    /**
     * Predicts the player's own entity from the input that the server has yet to acknowledge.
     *
     * @param <I> the type of every input
     * @param step gives the entity after one input, as the game's script would
     * @return the prediction, which follows the client until it is closed
     */
    <I> Prediction predict(BiFunction<GameEntity, I, GameEntity> step);

    /** Like {@link #predict(BiFunction)}, but skips input of any other type. */
    <I> Prediction predict(Class<I> inputType, BiFunction<GameEntity, I, GameEntity> step);
}
