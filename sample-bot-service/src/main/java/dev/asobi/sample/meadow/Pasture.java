package dev.asobi.sample.meadow;

import dev.asobi.spring.protocol.GameEntity;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The three by three zones around the spawn point, which are all that one player hears. */
final class Pasture {

    static final double MIDDLE = 300;

    private static final double FENCE_RADIUS = 240;

    private Pasture() {}

    /** Turns a step back toward the middle, the harder the further it starts past the fence. */
    static Step fence(GameEntity self, Step step) {
        Step home = new Step(MIDDLE - self.x(), MIDDLE - self.y());
        return step.plus(home.limit(Math.max(0, home.length() - FENCE_RADIUS) / 4));
    }

    /** Returns the input that leaps to a random spot inside the fence. */
    static Map<String, Double> anywhere(RandomGenerator random) {
        Step offset = Step.random(random, FENCE_RADIUS * Math.sqrt(random.nextDouble()));
        return Map.of("x", MIDDLE + offset.dx(), "y", MIDDLE + offset.dy());
    }
}
