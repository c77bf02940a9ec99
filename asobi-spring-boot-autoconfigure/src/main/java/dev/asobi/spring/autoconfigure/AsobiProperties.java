package dev.asobi.spring.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The {@code asobi.*} properties. Their names are public API; this class is not.
 *
 * @param enabled Whether to configure Asobi at all.
 * @param url URL of the server: http(s) or ws(s), with or without a path prefix, a trailing slash or /ws.
 * @param fleets Fleets of bots, by name.
 * @param exclusive Whether only one of the application's processes at a time runs a player's listeners, schedules and routines.
 * @param startup Whether start-up waits for the server.
 * @param startupTimeout How long start-up waits when 'startup' is 'await'.
 * @param wire Encoding of world ticks to ask the server for.
 * @param requestTimeout How long a socket request, an HTTP call or a handshake may take.
 * @param tokenLifetime How long the server's access tokens last. They are refreshed well before then.
 * @param maxFrameSize Largest frame to accept from the server. By default 8MB, or a twelfth of the heap if that is less.
 * @param maxReplySize Largest HTTP reply to accept from the server. By default 16MB, or a sixth of the heap if that is less.
 * @param headers Headers for every HTTP call and socket handshake, by name.
 * @param clientGateToken Token for a server's client gate, sent with each call that can create an account.
 * @param servers Further deployments, by name. Each takes the properties of 'asobi', and inherits none.
 * @param maxViewSize Most heap for the entities in one client's view of its world. Zones past it are left out. By default 16MB, or a sixth of the heap if that is less.
 */
@ConfigurationProperties("asobi")
public record AsobiProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue("http://localhost:8084") String url,
        @DefaultValue Auth auth,
        @DefaultValue Socket socket,
        @DefaultValue Join join,
        @DefaultValue Map<String, Fleet> fleets,
        @DefaultValue Shard shard,
        @DefaultValue("true") boolean exclusive,
        @DefaultValue TokenStore tokenStore,
        @DefaultValue("background") Startup startup,
        @DefaultValue("30s") Duration startupTimeout,
        @DefaultValue("json") Wire wire,
        @DefaultValue Heartbeat heartbeat,
        @DefaultValue("10s") Duration requestTimeout,
        @DefaultValue("60m") Duration tokenLifetime,
        @DefaultValue Reconnect reconnect,
        @DefaultValue Limits limits,
        @DefaultValue Lanes lanes,
        @Nullable DataSize maxFrameSize,
        @Nullable DataSize maxReplySize,
        @Nullable DataSize maxViewSize,
        @DefaultValue Health health,
        @DefaultValue Recorder recorder,
        @DefaultValue Ssl ssl,
        @DefaultValue Proxy proxy,
        @DefaultValue Map<String, String> headers,
        @Nullable String clientGateToken,
        @DefaultValue ProblemDetails problemDetails,
        @DefaultValue Map<String, AsobiProperties> servers,
        @DefaultValue Ops ops) {

    @Override
    public String toString() {
        return "AsobiProperties";
    }

    /**
     * How the service's own client signs in.
     *
     * @param username Name of the service's account.
     * @param password Password of the service's account.
     * @param register Whether to register the account when it does not exist.
     * @param displayName Display name to register with. It needs 'register' to be set.
     * @param token Access token to use as it is. It cannot be refreshed.
     */
    public record Auth(
            @Nullable String username,
            @Nullable String password,
            @DefaultValue("false") boolean register,
            @Nullable String displayName,
            @Nullable String token,
            @DefaultValue Guest guest,
            @DefaultValue Oauth oauth) {

        @Override
        public String toString() {
            return "asobi.auth";
        }
    }

    /**
     * Guest sign-in.
     *
     * @param deviceFile File that keeps a generated guest device.
     * @param deviceId Id of a guest device.
     * @param deviceSecret Secret of the guest device: 32 to 128 bytes in standard base64.
     */
    public record Guest(
            @Nullable String deviceFile,
            @Nullable String deviceId,
            @Nullable String deviceSecret) {

        @Override
        public String toString() {
            return "asobi.auth.guest";
        }
    }

    /**
     * OAuth sign-in.
     *
     * @param provider Name of the OAuth provider.
     * @param token Token that the OAuth provider issued.
     */
    public record Oauth(@Nullable String provider, @Nullable String token) {

        @Override
        public String toString() {
            return "asobi.auth.oauth";
        }
    }

    /**
     * The socket.
     *
     * @param enabled Whether the service's own client opens a socket. Without one it can still make HTTP calls.
     */
    public record Socket(@DefaultValue("true") boolean enabled) {}

    /**
     * Where to be.
     *
     * @param world Mode of the world to find or create.
     * @param worldId Id of the world to join.
     * @param match Mode of the quick-play match to find or create.
     * @param queue Mode to queue for with the matchmaker.
     * @param ctx Flat context for the game's script, with 'world-id', 'match' or 'queue'.
     * @param properties Properties of the matchmaker's ticket, with 'queue'.
     * @param channels Chat channels to join, where {id} stands for the current world or match, and {zone} for the
     *     player's zone.
     * @param resumeWait How long a new socket listens for a resumed world before it joins one.
     * @param rejoinWhenMissing How long the player's entity may be gone from its world before the client leaves and joins
     *     again. By default it never does, since many games remove a dead player's entity.
     */
    public record Join(
            @Nullable String world,
            @Nullable String worldId,
            @Nullable String match,
            @Nullable String queue,
            @DefaultValue Map<String, Object> ctx,
            @DefaultValue Map<String, Object> properties,
            @DefaultValue List<String> channels,
            @DefaultValue("500ms") Duration resumeWait,
            @Nullable Duration rejoinWhenMissing) {}

    /**
     * One fleet.
     *
     * @param size Number of bots over all shards. By default, the length of 'bots'.
     * @param secret Secret from which the bots' credentials are derived. Changing it locks them out.
     * @param identity Whether the bots are accounts or guests.
     * @param config Settings for every bot's own code, which a bot's 'config' overrides key by key.
     * @param bots What sets each bot apart, by index.
     */
    public record Fleet(
            @Nullable Integer size,
            @Nullable String secret,
            @DefaultValue("account") Identity identity,
            @DefaultValue Join join,
            @DefaultValue Map<String, Object> config,
            @DefaultValue List<Bot> bots,
            @Nullable Backfill backfill,
            @Nullable Populate populate) {

        @Override
        public String toString() {
            return "asobi.fleets";
        }
    }

    /**
     * One bot of a fleet.
     *
     * @param displayName Name that players see.
     * @param ctx Context for the game's script, on top of the fleet's 'join.ctx'.
     * @param config Settings for the bot's own code.
     */
    public record Bot(
            @Nullable String displayName,
            @DefaultValue Map<String, Object> ctx,
            @DefaultValue Map<String, Object> config) {}

    /**
     * Bots for people who wait for a match.
     *
     * @param queue Mode whose matchmaker queue to fill.
     * @param match Listed mode whose waiting matches to fill.
     * @param after How long people wait before bots join them.
     */
    public record Backfill(
            @Nullable String queue,
            @Nullable String match,
            @DefaultValue("10s") Duration after) {}

    /**
     * Bots for people in worlds.
     *
     * @param world Listed mode whose worlds to populate.
     * @param perWorld Bots to keep in each world that has a person in it.
     * @param freeSeats Seats that bots leave free in each world.
     */
    public record Populate(
            @Nullable String world,
            @DefaultValue("1") int perWorld,
            @DefaultValue("1") int freeSeats) {}

    /**
     * This process's share of every fleet.
     *
     * @param index Index of this process, from 0. It runs the bots whose index modulo 'count' is this. By default, a
     *     LockRegistry bean chooses a free one, or else it is 0.
     * @param count Number of processes that share the fleets.
     */
    public record Shard(
            @Nullable Integer index, @DefaultValue("1") int count) {}

    /**
     * The token store.
     *
     * @param directory Directory that keeps tokens across restarts.
     * @param jdbc Whether to keep tokens in the application's DataSource, where replicas can share them.
     */
    public record TokenStore(
            @Nullable String directory,
            @DefaultValue("false") boolean jdbc) {}

    /**
     * Heartbeats.
     *
     * @param interval Time between heartbeats. The server closes a socket that is silent for a minute.
     * @param timeout How long the server may be silent before its socket is replaced.
     */
    public record Heartbeat(
            @DefaultValue("10s") Duration interval,
            @DefaultValue("25s") Duration timeout) {}

    /**
     * Reconnecting.
     *
     * @param initialDelay Delay before the first attempt to reconnect. It doubles, with jitter.
     * @param maxDelay Longest delay between attempts.
     * @param maxAttempts Failed attempts in a row after which a client gives up. Unlimited when unset.
     */
    public record Reconnect(
            @DefaultValue("250ms") Duration initialDelay,
            @DefaultValue("5s") Duration maxDelay,
            @Nullable Integer maxAttempts) {}

    /**
     * Pacing.
     *
     * @param frames Frames a second on each socket, or 0 for no limit.
     * @param connects Sockets opened a second by the application, or 0 for no limit.
     * @param logins Sign-ins and refreshes a second by the application, or 0 for no limit.
     * @param registrations Registrations a second by the application, or 0 for no limit.
     * @param requests Other HTTP calls a second by the application, or 0 for no limit.
     * @param resyncs Zone resyncs a second by the application, or 0 for no limit.
     * @param joins Joins a minute that each client makes by itself, or 0 for no limit.
     */
    public record Limits(
            @DefaultValue("58") int frames,
            @DefaultValue("55") double connects,
            @DefaultValue("4.5") double logins,
            @DefaultValue("2.7") double registrations,
            @DefaultValue("280") double requests,
            @DefaultValue("18") double resyncs,
            @DefaultValue("9") int joins) {}

    /**
     * Lanes.
     *
     * @param capacity Events that may wait for one client's listeners.
     * @param maxSize Most heap for those events, with the old views that they keep alive.
     * @param maxTotalSize Most heap for the waiting events of all clients together. By default a third of the heap, divided among the servers.
     * @param maxThreads Most threads for listeners that block. Not used with virtual threads.
     */
    public record Lanes(
            @DefaultValue("1024") int capacity,
            @DefaultValue("32MB") DataSize maxSize,
            @Nullable DataSize maxTotalSize,
            @DefaultValue("64") int maxThreads) {}

    /**
     * Health.
     *
     * @param maxAckLag How long input may go unacknowledged, or a lane stay stuck, before a client is not ready.
     * @param minReady Share of each fleet, from 0 to 1, that must be ready for health to be up.
     */
    public record Health(
            @DefaultValue("5s") Duration maxAckLag,
            @DefaultValue("0.9") double minReady) {}

    /**
     * The flight recorder.
     *
     * @param frames Frames that each client keeps, of those that it last sent and received, or 0 for none.
     * @param maxSize Most heap for one client's frames, with the old views from which a tape can begin.
     */
    public record Recorder(
            @DefaultValue("0") int frames,
            @DefaultValue("8MB") DataSize maxSize) {}

    /**
     * TLS.
     *
     * @param bundle Name of the SSL bundle for sockets and HTTP calls.
     */
    public record Ssl(@Nullable String bundle) {}

    /**
     * The HTTP proxy, for sockets and HTTP calls.
     *
     * @param host Host of the proxy. By default the JVM chooses one, or none.
     * @param port Port of the proxy.
     * @param username Name for the proxy's basic authentication.
     * @param password Password for the proxy's basic authentication.
     */
    public record Proxy(
            @Nullable String host,
            @Nullable Integer port,
            @Nullable String username,
            @Nullable String password) {

        @Override
        public String toString() {
            return "asobi.proxy";
        }
    }

    /**
     * Answers to failed calls.
     *
     * @param enabled Whether to answer a controller's AsobiException with a problem detail.
     */
    public record ProblemDetails(@DefaultValue("false") boolean enabled) {}

    /**
     * The operator plane.
     *
     * @param secret The server's ops secret.
     */
    public record Ops(@Nullable String secret) {

        @Override
        public String toString() {
            return "asobi.ops";
        }
    }

    /** Whether start-up waits for the server. */
    public enum Startup {
        /** Start at once, and connect when the server can be reached. */
        BACKGROUND,
        /** Fail unless connected within the timeout. */
        AWAIT
    }

    /** The encoding of world ticks. */
    public enum Wire {
        /** Text. */
        JSON,
        /** The server's binary form, where it grants it. */
        BINARY
    }

    /** What a bot is to the server. */
    public enum Identity {
        /** An account, registered when missing. */
        ACCOUNT,
        /** A guest, which the server must allow. */
        GUEST
    }
}
