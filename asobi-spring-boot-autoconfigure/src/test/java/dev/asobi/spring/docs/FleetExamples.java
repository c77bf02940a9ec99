package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.DirectMessage;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.context.annotation.Bean;

/** The code in docs/fleets.md. Its classes are inner ones, so that they read as top-level classes do. */
@SuppressWarnings("ClassCanBeStatic")
class FleetExamples {

    private final Set<String> botIds = Set.of();

    @AsobiBot("wolves")
    class Wolf {

        private final AsobiClient me;

        private final int speed;

        private int meals;

        Wolf(AsobiClient me, int index) {
            this.me = me;
            this.speed = (index == 0) ? 2 : 1;
        }

        @AsobiScheduled("100ms")
        void prowl() {
            this.me.world().input(Map.of("dx", this.speed, "set", Map.of("meals", this.meals)));
        }

        @AsobiListener("world.caught")
        void eat() {
            this.meals++;
        }
    }

    record Stall(String greeting, @DefaultValue("10") int price) {}

    @AsobiBot("merchants")
    class Merchant {

        private final Stall stall;

        Merchant(@AsobiBotConfig Stall stall) {
            this.stall = stall;
        }

        @AsobiListener("dm.message")
        void answer(DirectMessage question, AsobiClient me) {
            me.chat().direct(question.senderId(), this.stall.greeting() + " That will be " + this.stall.price());
        }
    }

    void raid(AsobiFleet raiders, String worldId, CompletableFuture<?> raidOver) {
        BotLease lease = raiders.lease(5);
        lease.bots().forEach((bot) -> bot.world().join(worldId));
        raidOver.whenComplete((result, failure) -> lease.close());
    }

    @Bean
    BotRecognizer otherServicesBots() {
        return (playerId) -> this.botIds.contains(playerId);
    }

    void grow(@Qualifier("wolves") AsobiFleet wolves) {
        wolves.resize(300);
        wolves.awaitReady(Duration.ofMinutes(5));
    }
}
