package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.world.WorldView;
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

    /** Takes one step in this role. Each join spawns an entity with no role, so it is set whenever it is missing. */
    void play(AsobiClient me, WorldView world, Function<GameEntity, Step> step) {
        world.self()
                .ifPresent(
                        (self) -> me.world().input(test(self) ? Pasture.fence(self, step.apply(self)) : introduce(me)));
    }

    private Map<String, Object> introduce(AsobiClient me) {
        return Map.of("set", Map.of("role", this.text, "name", (this == SHEPHERD) ? this.text : me.name()));
    }
}
