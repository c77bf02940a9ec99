package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.world.WorldView;
import java.util.random.RandomGenerator;
import org.springframework.context.annotation.Profile;

/** Stays with the flock and runs from wolves. One that is caught starts again elsewhere. */
@AsobiBot("sheep")
@Profile("!demo")
class Sheep {

    private final RandomGenerator random;

    Sheep(RandomGenerator random) {
        this.random = random;
    }

    @AsobiScheduled("100ms")
    void graze(AsobiClient me, WorldView world) {
        Role.SHEEP.play(
                me,
                world,
                (self) -> Step.awayFrom(self, world.within(90), Role.WOLF, 4)
                        .plus(Step.awayFrom(self, world.within(26), Role.SHEEP, 2))
                        .plus(Step.toward(self, world.within(130), Role.SHEEP, 1))
                        .plus(Step.random(this.random, 0.5))
                        .limit(4.5));
    }

    // Once a second, since each leap may cross a zone border and the server allows a player five a second.
    @AsobiScheduled("1s")
    void escape(AsobiClient me, WorldView world) {
        if (world.within(12).stream().anyMatch(Role.WOLF)) {
            me.world().input(Pasture.anywhere(this.random));
        }
    }
}
