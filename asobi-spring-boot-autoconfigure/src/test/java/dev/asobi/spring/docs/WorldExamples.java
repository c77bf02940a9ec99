package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.WorldView;
import java.util.Map;

/** The code in docs/worlds.md. */
final class WorldExamples {

    private WorldExamples() {}

    record Step(double dx, double dy) {}

    @AsobiBot("sheep")
    static class Sheep {

        @AsobiScheduled("100ms")
        void flee(AsobiClient me, WorldView world) {
            world.nearest((entity) -> "wolf".equals(entity.text("role"))).ifPresent((wolf) -> {
                GameEntity self = world.self().orElseThrow();
                me.world().input(new Step(Math.signum(self.x() - wolf.x()), Math.signum(self.y() - wolf.y())));
            });
        }
    }

    @AsobiBot("healers")
    static class Healer {

        @AsobiListener("entity.changed")
        void tend(EntityChange change, AsobiClient me) {
            GameEntity before = change.previous();
            if (before != null && change.entity().number("hp") < before.number("hp")) {
                me.world().input(Map.of("heal", change.entity().id()));
            }
        }
    }

    @AsobiBot("walkers")
    static class Walker {

        private final Prediction prediction;

        Walker(AsobiClient client) {
            this.prediction = client.world().predict(Step.class, (self, step) -> self.with("x", self.x() + step.dx()));
        }

        @AsobiScheduled("50ms")
        void walkToTheFence(AsobiClient me) {
            if (this.prediction.self().filter((self) -> self.x() < 500).isPresent()) {
                me.world().input(new Step(5, 0));
            }
        }
    }
}
