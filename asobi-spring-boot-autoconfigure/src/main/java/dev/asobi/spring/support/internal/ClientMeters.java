package dev.asobi.spring.support.internal;

import io.micrometer.common.KeyValues;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The meters that a group's clients share, behind an interface because Micrometer's core is optional.
 *
 * <p>To add a meter, name it in {@code AsobiMeter} and record it in {@code GroupMeters}. If no method here reports what
 * it measures, add one and call it on {@link ClientGroup#meters()}.
 */
public interface ClientMeters extends ClientEvents {

    ClientMeters OFF = new ClientMeters() {};

    /** An authenticated socket was lost, and another will be opened. */
    default void reconnecting(ReconnectCause cause) {}

    /** The server has answered a heartbeat. */
    default void heartbeatAnswered(long roundTripNanos) {}

    /** An ack has covered an input that was sent this long ago. */
    default void ackLagMeasured(long lagNanos) {}

    /** A zone's sequence of ticks has a gap. */
    default void worldGap() {}

    /** A matchmaker ticket has led to a match. */
    default void matched(long waitNanos) {}

    /** A state of the match has followed another. */
    default void matchStateReceived(long intervalNanos) {}

    /** A listener or a schedule has run. */
    default void listenerRan(String topic, boolean succeeded, long nanos) {}

    /** Returns what the group's observations are tagged with, besides its name. */
    default KeyValues tags() {
        return KeyValues.empty();
    }

    /** Returns the {@code count} and {@code totalMs} of {@code asobi.ack.lag}, or {@code null} if it is not measured. */
    default @Nullable Map<String, Number> ackLag() {
        return null;
    }

    /** Returns the meters of a fleet's {@code backfill} or {@code populate}. */
    default Policy policy(String name) {
        return new Policy() {};
    }

    /** Counts the people to whom one policy has brought bots, and those for whom it had too few. */
    interface Policy {

        default void served(int people, long waitNanos) {}

        default void unmet(int people) {}
    }

    /** Supplies the meters of the service's own client, or of a fleet. */
    @FunctionalInterface
    interface Factory {

        ClientMeters create(ServerBeans server, String group);
    }
}
