package dev.asobi.spring.fleet;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The bots of one {@code asobi.fleets} entry that this process runs. Each fleet is a bean, qualified by its name.
 * Implemented by the library only.
 *
 * <h2>Backfill</h2>
 *
 * <p>The fleet checks once a second whether the longest wait has passed {@code backfill.after}. It never queues
 * enough bots to form a match by themselves, and takes them out of the queue if the people go. The server reveals
 * only a queue's length and its longest wait, which has these consequences:
 *
 * <ul>
 *   <li>A ticket stays in the queue for up to a minute after its owner has disconnected, so bots can be matched
 *       with a person who has gone. When others wait and too few bots are idle, the fleet takes bots back from a
 *       match whose people have shown no sign of life in the 30 seconds or more since it began. A message or any
 *       change in a person's entity is such a sign, even if the game made the change. A person whom the state
 *       hides keeps the bots. Where people have no position, a change elsewhere in the state starts the 30 seconds
 *       again.
 *   <li>The bots of another process count as people until the match forms.
 *   <li>With the {@code skill_based} strategy, bots help only people near the {@code skill} in
 *       {@code join.properties}, which is 1000 by default. While enough tickets wait and no match forms, the fleet
 *       adds one at a time, up to one less than a match.
 *   <li>Each node of a cluster has its own queue. Behind a balancer that routes by cookie, the fleet fills each
 *       queue with the bots on that node, so one node's share must be enough to fill a match.
 * </ul>
 *
 * <p>Bots leave a match four seconds after its last person, which gives a dropped player time to return. If the
 * mode is listed, or is played in a world, the fleet reads the number of players from the server's list.
 * Otherwise, when the match's state shows no person, one bot joins again, because the reply names the true
 * players. If the game was only hiding a person, the bots stay to the end, since that join can respawn the bot and
 * is not repeated. If the match is locked against joins, the fleet believes the state. If the state names no
 * players, the fleet logs one warning and the bots stay to the end.
 *
 * <h2>Populate</h2>
 *
 * <p>The fleet reads the list of worlds once a second, which gives each world's number of players but no names. It
 * subtracts the bots of this process, and any others that {@link AsobiFleets#isBot} recognised when one of its
 * bots last joined. The rest count as people, including a dropped player whose seat the game still holds. If more
 * people than {@code free-seats} arrive within a second or two, the rest can land in a new world. By contrast, a
 * fleet with {@code join.world} takes seats whether or not a person wants them, and logs one warning if it fills a
 * world.
 *
 * <h2>Rules for both</h2>
 *
 * <p>If the game's script refuses a bot, the fleet logs a warning and leaves that world or match alone for 30
 * seconds. To {@code populate} and {@code backfill.match}, an unlisted or misspelt mode looks like one that nobody
 * is playing, so the fleet logs once, at {@code INFO} level, if it has not seen its mode in the first minute.
 * Matches are unlisted by default. {@code backfill.queue} fails start-up without {@code asobi.ops.secret}. Among
 * shards, a hash of the world's id or the mode's name chooses the one that serves it.
 *
 * <h2>Getting in</h2>
 *
 * <p>All of an application's clients share the pacing of registrations, sign-ins and connects, and the
 * application's own client goes before the bots. A refused call does not count against the server's limit, so it
 * is queued again at the same pace. The pace slows only when the server asks for a delay of over a second, or
 * admits nothing for five seconds. Meanwhile the fleet logs its progress every five seconds, with an estimate.
 *
 * <p>A bot is locked out if the secret has changed, or if a person registered its name first. It then gives up,
 * and the fleet logs one error. A bot's {@code display-name}, of up to 64 bytes, is set on its profile just after
 * it first connects. Its {@code ctx} replaces any values of the same name in the fleet's {@code join.ctx}.
 */
public interface AsobiFleet {

    /** {@return the name under {@code asobi.fleets}} */
    String name();

    /** {@return the number of bots over all shards} */
    int size();

    /**
     * {@return a snapshot of this shard's bots, by rising index}
     *
     * <p>A closed client can never connect again. If you close one, within seven seconds the fleet logs a warning,
     * destroys the bot's instances, and makes a new bot for the same player.
     */
    List<AsobiClient> bots();

    /** Returns the bot with an index in the whole fleet, if this shard runs it. */
    Optional<AsobiClient> bot(int index);

    /**
     * Returns a bot's instance of an {@code @AsobiBot} class. Touch its state only on the bot's lane.
     *
     * @throws IllegalArgumentException if the client is not of this fleet, or has no single instance of the type
     */
    <T> T instance(AsobiClient bot, Class<T> type);

    /**
     * Sets idle bots aside, choosing those with the most joins left. A bot is idle when it is ready, is not leased, and
     * is in no world, match or queue.
     *
     * @param count how many bots, at least 1
     * @throws AsobiException with the code {@code too_few_bots} if this shard has fewer idle, and then takes none
     */
    BotLease lease(int count);

    /** {@return how many of this shard's bots are ready} */
    int readyCount();

    /**
     * Adds or removes bots, until the application ends. It adds the lowest free indexes, and removes the highest, taking
     * leased bots last. Other shards are not told. A bot that is added connects once any earlier bot of its index has
     * closed.
     *
     * <p>The constructors of new bots run in the calling thread, and if one throws, the fleet stays as it was. Bots at
     * work for {@code backfill} or {@code populate} count as leased. A removed bot gives up its matchmaker ticket, and
     * has up to five seconds to finish its events and requests.
     *
     * @param size the number of bots over all shards, from 0 to 1,000,000
     */
    void resize(int size);

    /**
     * Blocks until all of this shard's bots are ready.
     *
     * @param timeout how long to wait
     * @throws AsobiException if a bot has given up, or an {@link AsobiTimeoutException} that says what one is waiting for
     */
    void awaitReady(Duration timeout);
}
