package dev.asobi.spring.benchmarks;

/**
 * What the source sends.
 *
 * @param places how many worlds or matches the bots are dealt into
 * @param entities how many entities move in each frame
 * @param rate frames a second for each bot
 * @param habit what each bot does besides hearing frames
 */
record Load(int bots, Kind kind, int places, int entities, double rate, Habit habit) {

    static Load inWorlds(int bots, int worlds, int entities, double rate, Habit habit) {
        return new Load(bots, Kind.WORLD, worlds, entities, rate, habit);
    }

    static Load inMatches(int bots, int playersInEach, double rate) {
        return new Load(bots, Kind.MATCH, bots / playersInEach, playersInEach, rate, Habit.NONE);
    }

    /** The guards share worlds of 25, which broadcast every 150 ms. */
    static Load ofGuards(int bots) {
        return ofGuards(bots, Habit.GUARDS);
    }

    static Load ofGuards(int bots, Habit habit) {
        return new Load(bots, Kind.PATROL, 0, 0, 1 / 0.15, habit);
    }

    enum Kind {
        WORLD,
        /** Worlds that are made as the bots arrive, and in which their input moves them. */
        PATROL,
        MATCH
    }

    enum Habit {
        NONE(0),
        WALKS(1),
        PLAYS(10),
        /** Takes ten steps a second for eight seconds in ten. */
        GUARDS(8),
        /** The same, with a map that has a wall across the patrol. */
        GUARDS_WITH_MAP(8),
        /** Has a routine that sleeps for ten seconds at a time. */
        SLEEPS(0);

        final int inputsPerSecond;

        Habit(int inputsPerSecond) {
            this.inputsPerSecond = inputsPerSecond;
        }
    }
}
