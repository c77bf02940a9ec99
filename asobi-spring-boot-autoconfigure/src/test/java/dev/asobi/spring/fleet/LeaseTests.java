package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.protocol.AsobiException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LeaseTests {

    @RegisterExtension
    final Town town = new Town(1);

    @Test
    void closingTakesBotsOutOfEveryKindOfPlace() {
        AsobiFleet fleet = this.town.start("size=4");
        BotLease lease = fleet.lease(4);
        List<AsobiClient> bots = lease.bots();
        Clients.result(bots.get(0).world().create("glade"));
        Clients.result(bots.get(1).match().findOrCreate("trio"));
        Clients.result(bots.get(2).match().queue("party"));
        CompletableFuture<?> onItsWay = bots.get(3).world().create("glade");

        lease.close();
        this.town.within(1, onItsWay::isDone);
        this.town.pass(1);
        assertThat(lease.bots()).isEmpty();
        assertThat(this.town.busyBots()).isZero();

        BotLease next = fleet.lease(4);
        lease.close();
        assertThat(next.bots()).hasSize(4);
    }

    @Test
    void aTicketIsCancelledEvenIfTheLeaseClosedWithNoSocket() {
        AsobiFleet fleet = this.town.start("size=1");
        AsobiClient bot = fleet.bots().get(0);
        try (BotLease lease = fleet.lease(1)) {
            Clients.result(lease.bots().get(0).match().queue("party"));
            bot.disconnect();
        }
        this.town.pass(5);
        assertThat(this.town.busyBots()).isEqualTo(1);
        Clients.result(bot.connect());
        this.town.within(2, () -> this.town.busyBots() == 0);
    }

    @Test
    void tooFewIdleBotsIsAClearFailureThatTakesNone() {
        AsobiFleet fleet = this.town.start("size=4");
        fleet.lease(1);
        fleet.bots().get(1).disconnect();
        Clients.result(fleet.bots().get(2).match().queue("party"));

        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> fleet.lease(2))
                .withMessageContaining(
                        "cannot lease 2 of this shard's 4 bots: 1 idle, 1 leased, 1 not ready, 1 in a world")
                .extracting(AsobiException::code)
                .isEqualTo("too_few_bots");
        assertThat(this.town.leased()).isEqualTo(1);
    }

    @Test
    void theBotWithTheMostJoinsLeftGoesFirst() {
        AsobiFleet fleet = this.town.start("size=3");
        List<String> chosen = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            this.town.pass((i == 4) ? 61 : 0);
            try (BotLease lease = fleet.lease(1)) {
                chosen.add(lease.bots().get(0).name());
                Clients.result(lease.bots().get(0).match().findOrCreate("trio"));
            }
        }
        assertThat(chosen).containsExactly("extras-0", "extras-1", "extras-2", "extras-0", "extras-0");
    }

    @Test
    void resizingTakesLeasedBotsLast() {
        AsobiFleet fleet = this.town.start("size=5");
        BotLease low = fleet.lease(3);
        BotLease high = fleet.lease(2);
        low.close();

        fleet.resize(3);
        assertThat(fleet.bots()).extracting(AsobiClient::name).containsExactly("extras-0", "extras-3", "extras-4");
        assertThat(fleet.bot(3)).contains(high.bots().get(0));
        assertThat(fleet.bot(1)).isEmpty();

        fleet.resize(1);
        assertThat(high.bots()).extracting(AsobiClient::name).containsExactly("extras-3");

        fleet.resize(3);
        assertThat(fleet.bots()).extracting(AsobiClient::name).containsExactly("extras-0", "extras-1", "extras-3");
    }
}
