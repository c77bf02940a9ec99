package dev.asobi.spring.benchmarks;

/**
 * What the source sends.
 *
 * @param worlds how many worlds the bots are dealt into
 * @param entities how many entities move in each frame
 * @param rate frames a second for each bot
 * @param habit what each of the starter's bots does besides hearing frames
 */
record Load(int bots, int worlds, int entities, double rate, Habit habit) {

    enum Habit {
        NONE,
        /** Sends one input a second. */
        WALKS,
        /** Has a routine that sleeps for ten seconds at a time. */
        SLEEPS
    }
}
