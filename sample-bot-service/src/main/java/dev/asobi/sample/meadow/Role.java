package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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

    /** Takes one step in this role, or takes the role if it is missing. */
    void play(AsobiClient me, WorldView world, Function<GameEntity, Step> step) {
        world.self().ifPresent((self) -> {
            if (test(self)) {
                me.world().input(Pasture.fence(self, step.apply(self)));
            } else {
                take(me);
            }
        });
    }

    /** Waits to see this role, and picks among the three nearest who have it, so that hunters spread out. */
    GameEntity spot(Routine r) {
        r.until((view) -> view.nearest(this).isPresent());
        List<GameEntity> near = r.view().entities().stream()
                .filter(this)
                .sorted(Comparator.comparingDouble(r.view().self().orElseThrow()::distanceTo))
                .limit(3)
                .toList();
        return near.get((int) (Math.random() * near.size()));
    }
}
