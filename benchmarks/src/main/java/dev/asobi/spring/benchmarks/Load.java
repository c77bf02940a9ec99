package dev.asobi.spring.benchmarks;

/**
 * What the source sends.
 *
 * @param worlds how many worlds the bots are dealt into
 * @param entities how many entities move in each frame
 * @param rate frames a second for each bot
 * @param inputs whether each bot also sends one input a second
 */
record Load(int bots, int worlds, int entities, double rate, boolean inputs) {}
