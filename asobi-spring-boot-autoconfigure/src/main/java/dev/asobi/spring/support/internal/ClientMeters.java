package dev.asobi.spring.support.internal;

import io.micrometer.common.KeyValues;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The meters that a group's clients share, behind an interface because Micrometer's core is optional. */
public interface ClientMeters extends ClientEvents {

    ClientMeters OFF = new ClientMeters() {};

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
