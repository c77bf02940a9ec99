package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.WorldInfo;
import java.util.List;

/** What a world and a match have in common. Only the reply to a join has a roster. */
record Headcount(String id, int players, int seats, boolean waiting, List<String> roster) {

    static Headcount of(WorldInfo world) {
        return new Headcount(world.worldId(), world.playerCount(), world.maxPlayers(), false, world.players());
    }

    static Headcount of(MatchInfo match) {
        boolean waiting = "waiting".equals(match.status()) && !Boolean.FALSE.equals(match.joinable());
        return new Headcount(match.matchId(), match.playerCount(), match.maxPlayers(), waiting, match.players());
    }
}
