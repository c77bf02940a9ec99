package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.support.internal.ServerBeans;
import io.micrometer.core.instrument.Tags;
import java.util.List;

/**
 * Every meter. Each also has the tag {@code client}: {@code default}, or a fleet's name.
 *
 * <p>There is no meter for a single bot. Clients that you create with {@code AsobiClientFactory} count under
 * {@code default}, except in the gauges, which leave them out. With several servers, every meter also has the tag
 * {@code server}.
 *
 * <p>An observation's timer also has the tag {@code error}, which names the exception. A game can invent frame types
 * and topics, so each {@code type} or {@code topic} tag takes 100 such names and files later ones under {@code other}.
 *
 * <p>A new meter gets a constant here and a row in the manual. {@link GroupMeters} records it from a client's events, or
 * {@link AsobiGauges} reads it when scraped.
 */
public enum AsobiMeter {
    /**
     * The clients in each state: {@code connecting}, {@code connected}, {@code reconnecting}, {@code failed} or
     * {@code closed}. A {@code failed} client has given up, as it does when its password is refused.
     */
    CONNECTIONS("asobi.connections", "Clients in each state", "state"),
    READY("asobi.ready", "Clients that are ready"),
    STANDBY("asobi.standby", "Clients whose player another process has"),

    /**
     * One while the server answers over HTTP and accepts the ops secret, and otherwise zero. Only a service with an ops
     * secret, or with a client and no socket, has it. Reading it asks the server.
     */
    SERVER_UP("asobi.server.up", "Whether the server answers and accepts the ops secret"),

    /** The tasks on the clients' lanes, the events that wait for a listener's routine, and the unfinished calls of listeners. */
    EVENTS_WAITING("asobi.events.waiting", "Events that wait for listeners"),
    /**
     * The sockets that were lost after signing in. The cause is {@code closed}, {@code silent} (nothing came for
     * {@code asobi.heartbeat.timeout}), {@code error} or {@code frame_too_large}.
     */
    RECONNECTS("asobi.reconnects", "Authenticated sockets that were lost", "cause"),
    /**
     * The time from sending each world input to the ack that covers it. Acks come with the world's broadcasts, so
     * this includes the wait for the next one. Matches send no acks.
     */
    ACK_LAG("asobi.ack.lag", "Time from sending an input to the ack that covers it"),
    /** The inputs that are waiting for an ack. Each client counts up to 512. */
    ACK_PENDING("asobi.ack.pending", "Inputs that await an ack"),
    /**
     * How long the oldest of those inputs has waited. When acks stop, the lag records nothing, but this keeps
     * rising.
     */
    ACK_OLDEST("asobi.ack.oldest", "Age of the oldest input that awaits an ack"),
    /** The round trip of the heartbeat that each client sends to keep its socket open. */
    HEARTBEAT_RTT("asobi.heartbeat.rtt", "Round trip of a heartbeat"),
    /** The time from entering a matchmaking queue to being matched. A wait that ends in no match is not recorded. */
    MATCH_WAIT("asobi.match.wait", "Time from a matchmaker ticket to its match"),
    /** The time between two states of a match, as a client receives them. It grows when the server falls behind. */
    MATCH_STATE_INTERVAL("asobi.match.state.interval", "Time between two states of a match"),
    /** The frames that came {@code in} or went {@code out}, by their type, such as {@code world.tick}. */
    FRAMES("asobi.frames", "Frames sent and received", "direction", "type"),
    /** The frames that were not sent, or that did not reach your listeners. */
    FRAMES_DROPPED("asobi.frames.dropped", "Frames that were not sent or not delivered", "reason"),
    /**
     * The times that a client missed an update of a zone, which is one square of a world's map. The client then
     * asks for the whole zone again.
     */
    WORLD_GAPS("asobi.world.gaps", "Gaps in a zone's sequence"),
    /** The bots that are lent out, in any of the three ways. */
    FLEET_LEASED("asobi.fleet.leased", "Bots that a lease or a policy has"),

    /** The people who were in a match or world when bots arrived there. */
    FLEET_SERVED("asobi.fleet.served", "People to whom a policy has brought bots", "policy"),

    /** How long the first of those people had waited. It is recorded once for each match or world. */
    FLEET_WAIT("asobi.fleet.wait", "Time that people waited for a policy's bots", "policy"),

    /**
     * The people for whom too few bots were idle, counted once for each shortage. They may still be served later.
     * If this rises, make the fleet larger.
     */
    FLEET_UNMET("asobi.fleet.unmet", "People for whom a policy found too few idle bots", "policy"),

    /**
     * An observation, made where the request is.
     *
     * <p>Each request over a socket, up to its reply. The outcome is {@code success}, {@code refused},
     * {@code timeout}, {@code connection_lost} or {@code cancelled}.
     */
    REQUEST("asobi.request", "Socket requests", "type", "outcome"),
    /**
     * A plain timer, so that tracing gets no span for each tick.
     *
     * <p>The time spent in your code, with the outcome {@code success} or {@code error}. {@code @AsobiScheduled}
     * methods have the topic {@code scheduled}, and {@code @AsobiRoutine} methods have {@code routine}. A routine is
     * recorded when it ends, without the time that it spent waiting.
     */
    LISTENER("asobi.listener", "Time spent in listeners and schedules", "topic", "outcome"),
    /**
     * An observation, made where the listener is called.
     *
     * <p>Each call of a method that has {@code @AsobiListener(observed = true)}, until its work is done.
     */
    LISTENER_CALL("asobi.listener.call", "Calls of the listeners that ask to be observed", "topic", "method");

    private final String id;

    private final String description;

    private final List<String> tagKeys;

    AsobiMeter(String id, String description, String... tagKeys) {
        this.id = id;
        this.description = description;
        this.tagKeys = List.of(tagKeys);
    }

    public String id() {
        return this.id;
    }

    public String description() {
        return this.description;
    }

    public List<String> tagKeys() {
        return this.tagKeys;
    }

    /** With one server there is no such tag. With several all have it, since a meter's tag keys must not vary. */
    static Tags tagsOf(ServerBeans server) {
        return server.others().isEmpty() ? Tags.empty() : Tags.of("server", server.server());
    }

    Tags tags(ServerBeans server, String client, String... values) {
        Tags tags = tagsOf(server).and("client", client);
        for (int i = 0; i < values.length; i++) {
            tags = tags.and(this.tagKeys.get(i), values[i]);
        }
        return tags;
    }
}
