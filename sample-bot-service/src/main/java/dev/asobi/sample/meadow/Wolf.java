package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.world.WorldView;
import org.springframework.context.annotation.Profile;

/** Runs down the nearest sheep, and keeps out of the other wolves' way. */
@AsobiBot("wolves")
@Profile("!demo")
class Wolf {

    @AsobiScheduled("100ms")
    void hunt(AsobiClient me, WorldView world) {
        Role.WOLF.play(
                me,
                world,
                (self) -> Step.toward(self, world.nearest(Role.SHEEP), 5)
                        .plus(Step.awayFrom(self, world.within(60), Role.WOLF, 4))
                        .limit(5));
    }
}
