package dev.asobi.spring.fleet.internal.policy;

/** How many of a policy's bots a place should have. No I/O. */
final class BotsNeeded {

    private BotsNeeded() {}

    /**
     * Returns how many tickets a policy should hold. It is always less than a match, so that its bots cannot form one.
     *
     * @param others all the tickets that are not the policy's
     * @param people those of them that are not known to be bots'
     * @param held the tickets of the policy that were counted with them
     * @param matchSize as the server tells a ticket's holder, or 0 if it has not
     * @param overdue whether the oldest ticket has waited for long enough
     */
    static int inQueue(int others, int people, int held, int matchSize, boolean overdue) {
        if (people <= 0) {
            return 0;
        }
        // The server counts after it has matched. If enough for a match are left, its strategy keeps some of them
        // apart, and only trying shows how many bots the rest need.
        int missing = (matchSize > 0) ? Math.min(matchSize - 1, Math.max(matchSize - others, held + 1)) : 1;
        return overdue ? missing : Math.min(held, missing);
    }

    /**
     * Returns how many more bots a waiting match should get.
     *
     * @param startsAt the fewest players with which a match of the mode may start, as far as is known
     */
    static int inMatch(int players, int seats, int people, int startsAt) {
        return (people > 0) ? Math.min(seats - players, Math.max(1, startsAt - players)) : 0;
    }

    /**
     * Returns how many bots a world should have. With no person in it, none come, and {@link PeopleTracker} says when they go.
     *
     * @param others all the players who are not the policy's bots
     * @param held the policy's bots that are in it or on their way
     */
    static int inWorld(int seats, int others, int people, int held, int perWorld, int freeSeats) {
        int wanted = Math.max(0, Math.min(perWorld, seats - freeSeats - others));
        return (people > 0) ? wanted : Math.min(held, wanted);
    }
}
