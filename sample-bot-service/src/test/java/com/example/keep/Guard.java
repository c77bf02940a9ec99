package com.example.keep;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

@AsobiBot("guards")
class Guard {

    private final Predicate<GameEntity> intruder;

    Guard(AsobiFleets fleets) {
        this.intruder = (entity) -> entity.x() > 100 && !fleets.isBot(entity.id());
    }

    @AsobiRoutine
    void watch(Routine r, AsobiClient me, @AsobiBotConfig Post post) {
        while (true) {
            r.unless((view) -> view.nearest(this.intruder).isPresent(), () -> {
                r.moveTo(post.x(), 100);
                r.sleep(Duration.ofSeconds(2));
                r.moveTo(post.x(), 300);
            });
            r.view().nearest(this.intruder).ifPresent((person) -> {
                if (r.follow(person.id(), 10, Duration.ofSeconds(10))) {
                    me.world().input(Map.of("arrest", person.id()));
                    r.sleep(Duration.ofSeconds(1));
                }
            });
        }
    }

    record Post(double x) {}
}
