package dev.asobi.sample.demo;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.MatchState;
import org.springframework.context.annotation.Profile;

/** Fills a seat in a person's {@code party} match, and keeps close to that person. */
@AsobiBot("companions")
@Profile("demo")
class Companion {

    private final AsobiFleets fleets;

    Companion(AsobiFleets fleets) {
        this.fleets = fleets;
    }

    @AsobiListener("match.state")
    void follow(AsobiClient me, MatchState state) {
        state.get(me.playerId())
                .ifPresent((self) -> state.entities().stream()
                        .filter((other) -> !this.fleets.isBot(other.id()))
                        .findFirst()
                        .ifPresent((person) -> me.match().input(Move.toward(self, person.x(), person.y()))));
    }
}
