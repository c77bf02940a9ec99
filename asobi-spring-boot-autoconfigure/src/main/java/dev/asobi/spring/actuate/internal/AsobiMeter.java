package dev.asobi.spring.actuate.internal;

import io.micrometer.core.instrument.Tags;
import java.util.List;

/** Every meter. Each also has the tag {@code client}: {@code default}, or a fleet's name. */
public enum AsobiMeter {
    CONNECTIONS("asobi.connections", "Clients in each state", "state"),
    READY("asobi.ready", "Clients that are ready"),
    RECONNECTS("asobi.reconnects", "Authenticated sockets that were lost", "cause"),
    ACK_LAG("asobi.ack.lag", "Time from sending an input to the ack that covers it"),
    ACK_PENDING("asobi.ack.pending", "Inputs that await an ack"),
    ACK_OLDEST("asobi.ack.oldest", "Age of the oldest input that awaits an ack"),
    HEARTBEAT_RTT("asobi.heartbeat.rtt", "Round trip of a heartbeat"),
    MATCH_WAIT("asobi.match.wait", "Time from a matchmaker ticket to its match"),
    MATCH_STATE_INTERVAL("asobi.match.state.interval", "Time between two states of a match"),
    FRAMES("asobi.frames", "Frames sent and received", "direction", "type"),
    FRAMES_DROPPED("asobi.frames.dropped", "Frames that were not sent or not delivered", "reason"),
    WORLD_GAPS("asobi.world.gaps", "Gaps in a zone's sequence"),
    FLEET_LEASED("asobi.fleet.leased", "Bots that a lease or a policy has"),

    FLEET_SERVED("asobi.fleet.served", "People to whom a policy has brought bots", "policy"),

    FLEET_WAIT("asobi.fleet.wait", "Time that people waited for a policy's bots", "policy"),

    FLEET_UNMET("asobi.fleet.unmet", "People for whom a policy found too few idle bots", "policy"),

    /** An observation, made where the request is. */
    REQUEST("asobi.request", "Socket requests", "type", "outcome"),
    /** A plain timer, so that tracing gets no span for each tick. */
    LISTENER("asobi.listener", "Time spent in listeners and schedules", "topic", "outcome"),
    /** An observation, made where the listener is called. */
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

    Tags tags(String client, String... values) {
        Tags tags = Tags.of("client", client);
        for (int i = 0; i < values.length; i++) {
            tags = tags.and(this.tagKeys.get(i), values[i]);
        }
        return tags;
    }
}
