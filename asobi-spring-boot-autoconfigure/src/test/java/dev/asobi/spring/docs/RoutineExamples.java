package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.springframework.context.annotation.Bean;

/** The examples of docs/routines.md. */
class RoutineExamples {

    private final UnaryOperator<String> oracle = UnaryOperator.identity();

    @AsobiBot("guards")
    static class Guard {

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
                        me.world().input(Map.of("attack", hero.id()));
                    }
                });
            }
        }
    }

    @AsobiListener("dm.message")
    void answer(DirectMessage question, Routine r, AsobiClient me) {
        String answer = r.call(() -> this.oracle.apply(question.content()));
        me.chat().direct(question.senderId(), answer);
    }

    @Bean
    Locomotion locomotion() {
        return (self, x, y) -> {
            double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
            return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
        };
    }

    @AsobiRoutine
    void duel(Routine r, AsobiClient me) {
        r.until(() -> me.match().state().filter(Round::isOn).isPresent());
        me.match().input(Map.of("taunt", "All " + me.match().players().size() + " of us!"));
    }

    record Round(String phase) {

        static boolean isOn(MatchState state) {
            return state.as(Round.class).phase().equals("fight");
        }
    }
}
