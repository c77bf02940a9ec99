package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.DirectMessage;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The code in docs/fleets.md on characters and leases. */
final class FleetExamples {

    private FleetExamples() {}

    record Stall(String greeting, @DefaultValue("10") int price) {}

    @AsobiBot("merchants")
    static class Merchant {

        private final Stall stall;

        Merchant(@AsobiBotConfig Stall stall) {
            this.stall = stall;
        }

        @AsobiListener("dm.message")
        void answer(DirectMessage question, AsobiClient me) {
            me.chat().direct(question.senderId(), this.stall.greeting() + " That will be " + this.stall.price());
        }
    }

    static void raid(AsobiFleet raiders, String worldId, CompletableFuture<?> raidOver) {
        BotLease lease = raiders.lease(5);
        lease.bots().forEach((bot) -> bot.world().join(worldId));
        raidOver.whenComplete((result, failure) -> lease.close());
    }
}
