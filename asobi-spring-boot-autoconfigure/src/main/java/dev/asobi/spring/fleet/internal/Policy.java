package dev.asobi.spring.fleet.internal;

/** Sends a fleet's idle bots to where the people are. The decisions are in {@link BotsNeeded} and {@link PeopleTracker}. */
interface Policy {

    /** Asks the server how things stand, and acts on the answer. It runs once a second, on the policies' lane. */
    void look();

    /** Removes the listeners that it has given to bots. */
    default void stop() {}
}
