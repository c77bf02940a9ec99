package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.WorldInfo;
import java.util.List;

/**
 * What a world and a match have in common.
 *
 * @param waiting whether it is a match that has not started and takes joins
 * @param roster the players' ids, which only the reply to a join has
 */
record PlaceInfo(String id, int players, int seats, boolean waiting, List<String> roster) {

    static PlaceInfo of(WorldInfo world) {
        return new PlaceInfo(world.worldId(), world.playerCount(), world.maxPlayers(), false, world.players());
    }

    static PlaceInfo of(MatchInfo match) {
        boolean waiting = "waiting".equals(match.status()) && !Boolean.FALSE.equals(match.joinable());
        return new PlaceInfo(match.matchId(), match.playerCount(), match.maxPlayers(), waiting, match.players());
    }
}
