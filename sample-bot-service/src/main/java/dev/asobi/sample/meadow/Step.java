package dev.asobi.sample.meadow;

import dev.asobi.spring.protocol.GameEntity;

/** The input that walks in {@code meadow}. */
record Step(double dx, double dy) {

    static Step toward(GameEntity self, double x, double y, double longest) {
        double share = Math.min(1, longest / Math.hypot(x - self.x(), y - self.y()));
        return new Step((x - self.x()) * share, (y - self.y()) * share);
    }
}
