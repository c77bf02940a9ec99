package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import org.springframework.context.annotation.Profile;

/** Runs down one sheep after another. */
@AsobiBot("wolves")
@Profile("!demo")
class Wolf {

    @AsobiRoutine
    void hunt(Routine r, AsobiClient me) {
        Role.WOLF.take(me);
        while (true) {
            r.follow(Role.SHEEP.spot(r).id(), 5, Duration.ofSeconds(5));
        }
    }
}
