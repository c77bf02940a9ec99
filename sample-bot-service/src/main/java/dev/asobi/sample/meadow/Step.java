package dev.asobi.sample.meadow;

import dev.asobi.spring.protocol.GameEntity;
import java.util.Collection;
import java.util.random.RandomGenerator;

/** The input that walks in {@code meadow}, and the arithmetic of steering. */
record Step(double dx, double dy) {

    private static final Step NONE = new Step(0, 0);

    static Step random(RandomGenerator random, double length) {
        double angle = random.nextDouble(2 * Math.PI);
        return new Step(length * Math.cos(angle), length * Math.sin(angle));
    }

    /** Heads for those of the entities that have a role. */
    static Step toward(GameEntity self, Collection<GameEntity> entities, Role role, double length) {
        return entities.stream()
                .filter(role)
                .map((other) -> between(self, other))
                .reduce(NONE, Step::plus)
                .limit(length);
    }

    /** Backs away from those of the entities that have a role. */
    static Step awayFrom(GameEntity self, Collection<GameEntity> entities, Role role, double length) {
        return toward(self, entities, role, length).times(-1);
    }

    private static Step between(GameEntity from, GameEntity to) {
        return new Step(to.x() - from.x(), to.y() - from.y());
    }

    Step plus(Step other) {
        return new Step(this.dx + other.dx, this.dy + other.dy);
    }

    Step limit(double longest) {
        return (length() > longest) ? times(longest / length()) : this;
    }

    double length() {
        return Math.hypot(this.dx, this.dy);
    }

    private Step times(double factor) {
        return new Step(this.dx * factor, this.dy * factor);
    }
}
