package dev.asobi.sample.meadow;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import org.springframework.stereotype.Component;

/** How a routine takes a step in {@code meadow}. */
@Component
class Gait implements Locomotion {

    @Override
    public Step step(GameEntity self, double x, double y) {
        return Pasture.fence(self, new Step(x - self.x(), y - self.y()).limit(5));
    }
}
