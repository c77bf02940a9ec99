package dev.asobi.spring.support.internal;

import io.micrometer.common.KeyValues;

/** Hears what the clients of one group do. Called on socket threads, so it must be quick. */
public interface ClientObserver {

    ClientObserver NONE = new ClientObserver() {};

    /** Returns what the group's observations are tagged with, besides its name. */
    default KeyValues tags() {
        return KeyValues.empty();
    }

    default void frameReceived(String type) {}

    default void frameSent(String type) {}

    default void frameDropped(DropReason reason) {}

    default void reconnecting(ReconnectCause cause) {}

    default void inputAcknowledged(long lagNanos) {}

    default void heartbeatAnswered(long roundTripNanos) {}

    default void matched(long waitNanos) {}

    default void matchStateReceived(long intervalNanos) {}

    default void worldGap() {}

    default void listenerRan(String topic, boolean succeeded, long nanos) {}

    /** Returns what hears a fleet's {@code backfill} or {@code populate}. */
    default Policy policy(String name) {
        return new Policy() {};
    }

    /** Hears what one policy does for people. */
    interface Policy {

        default void served(int people, long waitNanos) {}

        default void unmet(int people) {}
    }

    /** Supplies the observer of the service's own client, or of a fleet. */
    @FunctionalInterface
    interface Factory {

        ClientObserver forGroup(String group);
    }

    /** Supplies the observers of each server. */
    @FunctionalInterface
    interface Source {

        Factory forServer(ServerBeans server);
    }

    /** Why a frame was dropped. */
    enum DropReason {
        /** Received, and could not be read. */
        MALFORMED,
        /** Received, and made way for a newer tick, ack or state in a full lane. */
        SHED,
        /** Received, and found the lane full. */
        LANE_FULL,

        /** Received, and cost the view a zone for which it had no room. */
        VIEW_FULL,
        /** Not sent: no socket. */
        DISCONNECTED,
        /** Not sent: in no world or match. */
        NOT_JOINED,
        /** Not sent: offered faster than the frame limit allows. */
        OVER_LIMIT,
        /** Sent, and refused by the server for its rate. */
        RATE_LIMITED
    }

    /** Why a connected socket was replaced. */
    enum ReconnectCause {
        CLOSED,
        SILENT,
        ERROR,
        FRAME_TOO_LARGE
    }
}
