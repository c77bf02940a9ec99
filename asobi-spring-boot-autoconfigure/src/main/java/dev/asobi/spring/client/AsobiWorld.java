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

/**
 * A client's calls for worlds. Implemented by the library only.
 *
 * <h2>Getting back</h2>
 *
 * <ul>
 *   <li>To ask whether the player is in a world, the client joins and leaves the chat channel
 *       {@code zone:ID:-1,-1}. Only the world's players are admitted, so {@code not_authorized} means that the
 *       player is out. This also finds a crashed world that the server restarted under the same id, listed or not,
 *       with or without input.
 *   <li>To ask whether a new socket was resumed, it sends {@code vote.veto} twice for a vote that does not exist.
 *       The player is out if the second answer is {@code not_in_match}.
 *   <li>If the server resumed the player for a new process, the world's id is unknown. The client sends
 *       {@code world.list}, and asks about up to 32 worlds. If none is the player's, it asks for one zone's full
 *       state. The player is out if that fails to come twice, and a new socket is not resumed.
 *   <li>The server goes on sending a finished world's ticks to the old socket, and they cannot be told from the
 *       next world's. The client ignores them and changes to a new socket, which fails no call and is not counted
 *       as a reconnect.
 *   <li>With {@code player_ttl_ms = -1}, the server keeps a dropped player's seat but does not resume the player,
 *       and refuses it every other world. The client joins that same world by its id, which a new process finds in
 *       the list of worlds. If the held seat makes the world full, the client is not ready, says why, and tries
 *       about once a minute.
 * </ul>
 */
public interface AsobiWorld {

    /** Joins a world by its id. */
    CompletableFuture<WorldInfo> join(String worldId);

    /** Joins a world by its id, with a flat context for the game's script. */
    CompletableFuture<WorldInfo> join(String worldId, Map<String, ?> ctx);

    /** Creates a world and joins it. If it dies with its server, the client creates another. */
    CompletableFuture<WorldInfo> create(String mode);

    /** Joins a world of this mode, created if none has room. If it dies with its server, the client finds another. */
    CompletableFuture<WorldInfo> findOrCreate(String mode);

    /**
     * Lists the worlds that the game does not hide.
     */
    CompletableFuture<List<WorldInfo>> list();

    /** Lists the listed worlds that pass a filter. */
    CompletableFuture<List<WorldInfo>> list(ListFilter filter);

    /** Leaves the world. If {@code asobi.join} put the client there, it stays out until your next join. */
    CompletableFuture<Void> leave();

    /**
     * Sends input, stamped so that its ack can be timed.
     *
     * <p>An ack says that the server has taken the input, whether or not the script accepted it. When the player
     * leaves or its socket drops, the client stops waiting for the acks that are still due.
     *
     * <p>The server applies an input that takes a player out of the zones that it can see, but usually never acks it.
     * With {@code view_radius = 0}, that happens at every border. The client stops waiting for those acks, records no
     * lag for them, and stays ready.
     *
     * <p>To tell a script's own ack numbers from acks that are merely late, the client skips 10,000 numbers when acks
     * stay behind. A server that acks the client's numbers follows that jump, and the lags that were held back are
     * then recorded.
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

    /**
     * Asks for a zone's keyframe, within the server's limit. The client does so by itself after a gap.
     *
     * <p>The limit is two requests in ten seconds. The client asks until a keyframe comes, and meanwhile applies the
     * zone's frames as far as it can. It has found a gap when:
     *
     * <ul>
     *   <li>the zone's sequence skips a number, which is also how an unreadable text frame shows;
     *   <li>one of the zone's binary frames cannot be read;
     *   <li>a frame updates an entity that the zone does not hold;
     *   <li>a binary frame follows a text one, with no binary keyframe between them;
     *   <li>three frames come with no keyframe before them.
     * </ul>
     *
     * <p>A lost frame shows only at the zone's next frame, so until then the view has the zone as it was.
     */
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
