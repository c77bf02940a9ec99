package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.routine.Routine;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/** The code in docs/routines.md that {@link GuardExampleTests} does not run. */
class RoutineExamples {

    private final UnaryOperator<String> oracle = UnaryOperator.identity();

    @AsobiRoutine
    void announce(Routine r, AsobiClient me) {
        CompletableFuture<Shout> echo = me.next("world.shout", Shout.class);
        me.world().input(Map.of("shout", new Shout("Who goes there?")));
        me.world().input(Map.of("set", Map.of("heard", r.await(echo).text())));
    }

    record Shout(String text) {}

    @AsobiListener("dm.message")
    void answer(DirectMessage question, Routine r, AsobiClient me) {
        String answer = r.call(() -> this.oracle.apply(question.content()));
        me.chat().direct(question.senderId(), answer);
    }

    @AsobiRoutine
    void duel(Routine r, AsobiClient me) {
        r.until(() -> me.match().state().filter(Round::isOn).isPresent());
        me.match().input(Map.of("taunt", "All " + me.match().players().size() + " of us!"));
    }

    record Round(String phase) {

        static boolean isOn(MatchState state) {
            return "fight".equals(state.as(Round.class).phase());
        }
    }

    void block(Routine r, AsobiClient me) {
        me.world().input(Map.of("shield", true));
        try {
            r.sleep(Duration.ofSeconds(10));
        } finally {
            me.world().input(Map.of("shield", false));
        }
    }
}
