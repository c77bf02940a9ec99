package dev.asobi.spring.fleet.internal;

/**
 * A world or match as the server lists it, which is with a head count and no roster.
 *
 * @param others the players who are not this process's bots
 * @param waiting whether it is a match that has not started and takes joins
 * @param current whether the count was made after a policy's bot last came or went
 */
record Listing(int players, int seats, int others, boolean waiting, boolean current) {}
