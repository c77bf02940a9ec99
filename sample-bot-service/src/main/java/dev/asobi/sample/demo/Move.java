package dev.asobi.sample.demo;

import dev.asobi.spring.protocol.GameEntity;

/** The input of {@code demo}: a velocity from -1 to 1 on each axis, which holds until the next input. */
record Move(double moveX, double moveY) {

    static Move toward(GameEntity self, double x, double y) {
        double scale = Math.max(1, Math.hypot(x - self.x(), y - self.y()));
        return new Move((x - self.x()) / scale, (y - self.y()) / scale);
    }
}
