package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/** The guard of docs/routines.md. */
@AsobiBot("guards")
class Guard {

    static final Predicate<GameEntity> HERO = (entity) -> "hero".equals(entity.text("role"));

    @AsobiRoutine
    void watch(Routine r, AsobiClient me) {
        while (true) {
            r.unless((view) -> view.nearest(HERO).isPresent(), () -> {
                r.moveTo(400, 100);
                r.sleep(Duration.ofSeconds(2));
                r.moveTo(400, 300);
            });
            r.view().nearest(HERO).ifPresent((hero) -> {
                if (r.follow(hero.id(), 20, Duration.ofSeconds(5))) {
                    me.world().input(Map.of("target", hero.id()));
                }
            });
        }
    }
}
