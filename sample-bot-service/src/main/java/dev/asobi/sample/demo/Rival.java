package dev.asobi.sample.demo;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.MatchState;
import org.springframework.context.annotation.Profile;

/** Chases whoever else is in its match. */
@AsobiBot("rivals")
@Profile("demo")
class Rival {

    @AsobiListener("match.state")
    void chase(AsobiClient me, MatchState state) {
        state.get(me.playerId())
                .ifPresent((self) -> state.entities().stream()
                        .filter((other) -> !other.id().equals(self.id()))
                        .findFirst()
                        .ifPresent((other) -> me.match().input(Move.toward(self, other.x(), other.y()))));
    }
}
