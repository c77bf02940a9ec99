package dev.asobi.spring.client;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a client. Components may be added, so the constructor is outside the compatibility promise.
 *
 * <p>A client is ready when all of these hold:
 *
 * <ul>
 *   <li>Its socket is open and the server has accepted its token.
 *   <li>It is in the world, match or matchmaking queue that its {@code join} properties name. After a reconnect, it is
 *       also back in any that your code had joined.
 *   <li>It is in every chat channel that it should be in.
 *   <li>None of its input has waited longer than {@code asobi.health.max-ack-lag}, five seconds by default, for an
 *       ack. An ack is the message with which a world confirms that it has applied a player's input.
 *   <li>None of its listeners has been running for longer than that same limit. A client runs its listeners one at a
 *       time, so one that blocks holds up the others.
 * </ul>
 *
 * <p>Readiness says nothing about how well a bot plays. A guard that walks into a wall is ready, and the inspector is
 * where you see it.
 *
 * @param state the state of its socket
 * @param problem why it is not ready, or {@code null} if it is
 * @param place its world, or else its match, or else its queue
 * @param pendingInputs how many inputs await an ack
 * @param oldestInput how long the oldest of those has waited
 * @param ackLag how long the latest acknowledged input waited
 * @param standby whether another process has this player. The client is then not ready, and only its listeners of
 *     {@code client.state} run. A fleet's bots, apart from the first, stay {@code CONNECTING} with no socket.
 */
public record AsobiStatus(
        AsobiState state,
        @Nullable String problem,
        @Nullable AsobiPlace place,
        int pendingInputs,
        Duration oldestInput,
        @Nullable Duration ackLag,
        boolean standby) {

    /** {@return whether it is authenticated, is where it should be, and has neither input nor its lane stuck} */
    public boolean ready() {
        return this.problem == null;
    }
}
