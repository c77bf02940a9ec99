package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.world.WorldView;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** The code in docs/listeners.md. */
final class ListenerExamples {

    private static final Logger log = LoggerFactory.getLogger(ListenerExamples.class);

    private ListenerExamples() {}

    record Catch(String preyId, int weight) {}

    record QuestDone(String questId, int reward) {}

    @Component
    static class Census {

        @AsobiListener("world.tick")
        void count(WorldTick tick, WorldView world) {
            log.info("{} in view at tick {}", world.entities().size(), tick.tick());
        }

        @AsobiListener("world.caught")
        void cheer(Catch event, AsobiClient me) {
            me.world().input(Map.of("cheer", event.preyId()));
        }

        @AsobiListener("quests.completed")
        void reward(QuestDone quest) {
            log.info("Earned {}", quest.reward());
        }

        @EventListener
        void on(AsobiStateEvent event) {
            log.info("{} is {}, in place: {}", event.client().name(), event.state(), event.inPlace());
        }
    }

    static void play(AsobiClient client) {
        CompletableFuture<Matched> matched = client.next("match.matched", Matched.class);
        client.match().queue("demo");
        matched.thenRunAsync(() -> client.match().input(Map.of("move_x", 1)), client.lane());
    }
}
