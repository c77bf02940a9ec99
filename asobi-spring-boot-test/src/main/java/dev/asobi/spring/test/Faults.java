package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.game.Place;
import dev.asobi.spring.test.internal.match.Matches;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Network;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.net.VirtualNetwork;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.time.ServerLoop;
import dev.asobi.spring.test.internal.world.World;
import dev.asobi.spring.test.internal.world.Worlds;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Makes the server misbehave. A fault is in force when its method returns. One that needs a player to be connected, or a
 * world or match to be running, throws an {@link IllegalStateException} if it is not. For outages, see
 * {@link EmbeddedAsobiServer#stop()} and {@link EmbeddedAsobiServer#restart()}.
 */
public final class Faults {

    private final ServerLoop loop;

    private final Network network;

    /** Throws in real time. */
    private final Supplier<VirtualNetwork> virtual;

    private final Sessions sessions;

    private final Tokens tokens;

    private final Worlds worlds;

    private final Matches matches;

    Faults(
            ServerLoop loop,
            Network network,
            Supplier<VirtualNetwork> virtual,
            Sessions sessions,
            Tokens tokens,
            Worlds worlds,
            Matches matches) {
        this.loop = loop;
        this.network = network;
        this.virtual = virtual;
        this.sessions = sessions;
        this.tokens = tokens;
        this.worlds = worlds;
        this.matches = matches;
    }

    /** Drops a player's sockets with no close frame. */
    public void cut(String playerId) {
        this.loop.runAndSettle(() -> this.sessions.connected(playerId).forEach(session -> session.link.cut()));
    }

    /** Drops every socket with no close frame. */
    public void cutAll() {
        this.loop.runAndSettle(this.sessions::cutAll);
    }

    /**
     * Stalls a player's open sockets: nothing is read or written, and the server does not notice the client giving up
     * before the idle timeout. A new socket works, which leaves the old one half open.
     */
    public void goSilent(String playerId) {
        this.loop.run(() -> this.sessions.connected(playerId).forEach(session -> session.link.setSilent(true)));
    }

    /** Stalls every socket, and leaves new connections and HTTP requests unanswered. */
    public void goSilent() {
        setSilent(true);
    }

    /** Ends the stall of a player's sockets, if any are left. What was held back in either direction is delivered. */
    public void resume(String playerId) {
        this.loop.run(() -> this.sessions.of(playerId).forEach(session -> session.link.setSilent(false)));
    }

    /** Ends every stall. What was held back in either direction is delivered. */
    public void resume() {
        setSilent(false);
    }

    /** Expires a player's access tokens. Its refresh tokens and open sockets still work. */
    public void expireAccessTokens(String playerId) {
        this.loop.run(() -> this.tokens.expireAccess(playerId::equals));
    }

    /** Expires every access token. Refresh tokens and open sockets still work. */
    public void expireAccessTokens() {
        this.loop.run(() -> this.tokens.expireAccess(playerId -> true));
    }

    /** Expires a player's access and refresh tokens, so that it has to sign in again. Open sockets still work. */
    public void expireAllTokens(String playerId) {
        this.loop.run(() -> this.tokens.expireAll(playerId::equals));
    }

    /** Expires every access and refresh token. Open sockets still work. */
    public void expireAllTokens() {
        this.loop.run(() -> this.tokens.expireAll(playerId -> true));
    }

    /**
     * Loses the next {@code world.tick} bound for a player; each call loses one more. A client can see the gap only when
     * that zone changes again.
     */
    public void loseNextTick(String playerId) {
        this.loop.run(() -> this.sessions.worldFaults.loseNextTick(playerId));
    }

    /** Delays a player's {@code world.ack} frames from now on, keeping their order. Zero ends the delay. */
    public void delayAcks(String playerId, Duration delay) {
        long millis = millis(delay);
        this.loop.run(() -> this.sessions.worldFaults.delayAcks(playerId, millis));
    }

    /** Delays every player's {@code world.ack} frames from now on, keeping their order. Zero ends all delays. */
    public void delayAcks(Duration delay) {
        long millis = millis(delay);
        this.loop.run(() -> this.sessions.worldFaults.delayAcks(millis));
    }

    /**
     * Delays all that clients and the server send each other from now on, by this much each way and keeping its order.
     *
     * @throws IllegalStateException in real time
     */
    public void delayNetwork(Duration delay) {
        this.virtual.get().setDelay(Arguments.notNegative("delay", delay));
    }

    /**
     * Ends a world or match with {@code world.finished} or {@code match.finished} and this result. As on a real server,
     * a finished world goes on ticking to the sockets that were in it, and its players cannot join another for five
     * seconds.
     */
    public void finish(String worldOrMatchId, Object result) {
        JsonNode json = Json.tree(result);
        this.loop.run(() -> running(worldOrMatchId).finish(json));
    }

    /**
     * Crashes a world or match: its frames stop, sockets stay open, and nobody is told. As on a real server, an empty one
     * takes its place. A world keeps its id unless the matchmaker made it, and stays down after its sixth crash in a
     * minute. A match gets a new id.
     */
    public void crash(String worldOrMatchId) {
        this.loop.run(() -> running(worldOrMatchId).crash());
    }

    /** Takes a player out of its world and its match without a word: their frames stop, and its socket stays open. */
    public void putOut(String playerId) {
        this.loop.run(() -> {
            List<Place> places = Stream.<@Nullable Place>of(this.worlds.of(playerId), this.matches.of(playerId))
                    .filter(place -> place != null && place.isRunning())
                    .toList();
            if (places.isEmpty()) {
                throw new IllegalStateException("No player with the id " + playerId + " is in a world or a match");
            }
            places.forEach(place -> place.putOut(playerId));
        });
    }

    private void setSilent(boolean silent) {
        this.loop.run(() -> {
            this.sessions.setAllSilent(silent);
            this.network.setSilent(silent);
        });
    }

    private Place running(String id) {
        World world = this.worlds.get(id);
        Place place = (world != null) ? world : this.matches.get(id);
        if (place == null || !place.isRunning()) {
            throw new IllegalStateException("No world or match with the id " + id + " is running");
        }
        return place;
    }

    private static long millis(Duration delay) {
        return Arguments.notNegative("delay", delay).toMillis();
    }
}
