package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Routine;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Predicate;

/** What a player is to the others, who read it from its entity's field {@code role}. */
enum Role implements Predicate<GameEntity> {
    WOLF("wolf"),
    SHEEP("sheep"),
    SHEPHERD("shepherd");

    private final String text;

    Role(String text) {
        this.text = text;
    }

    @Override
    public boolean test(GameEntity entity) {
        return this.text.equals(entity.text("role"));
    }

    /** Takes this role. Each join spawns an entity that has none. */
    void take(AsobiClient me) {
        me.world().input(Map.of("set", Map.of("role", this.text, "name", me.name())));
    }

    /** Waits to see this role. Each hunter has its own favourite among the three nearest, so that hunters spread out. */
    GameEntity spot(Routine r) {
        r.until((view) -> view.nearest(this).isPresent());
        GameEntity self = r.view().self().orElseThrow();
        return r.view().entities().stream()
                .filter(this)
                .sorted(Comparator.comparingDouble(self::distanceTo))
                .limit(3)
                .min(Comparator.comparingInt((other) -> (self.id() + other.id()).hashCode()))
                .orElseThrow();
    }
}
