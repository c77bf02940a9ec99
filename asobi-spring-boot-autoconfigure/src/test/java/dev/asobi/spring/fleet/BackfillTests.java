package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.test.Puppet;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class BackfillTests {

    @RegisterExtension
    final Town town = new Town(1);

    @Test
    void peopleWhoWaitTogetherGetOneMatchWithJustEnoughBots() {
        this.town.start("size=6", "backfill.queue=party", "backfill.after=5s");
        Puppet ada = this.town.person("ada").queue("party");
        this.town.pass(3);
        Puppet bob = this.town.person("bob").queue("party");
        this.town.pass(1.9);
        assertThat(this.town.busyBots()).isZero();

        this.town.within(3, () -> ada.matchId().isPresent());
        this.town.pass(20);
        assertThat(bob.matchId()).isEqualTo(ada.matchId());
        assertThat(this.town.botsWith(ada)).hasSize(2);
        assertThat(this.town.busyBots()).isEqualTo(2);
        assertThat(this.town.leased()).isEqualTo(2);
        assertThat(this.town.count("asobi.fleet.served", "backfill")).isEqualTo(2);
        assertThat(this.town.meters().get("asobi.fleet.wait").timer().totalTime(TimeUnit.SECONDS))
                .isBetween(5.0, 8.0);

        ada.leave();
        this.town.pass(12);
        assertThat(this.town.botsWith(bob)).hasSize(2);
        bob.disconnect();
        this.town.within(10, () -> this.town.busyBots() == 0 && this.town.leased() == 0);
    }

    @Test
    void botsTakeTheirTicketsBackWhenThePersonGoes() {
        queueBotsForAPersonWhoGoes();
        this.town.within(4, () -> this.town.busyBots() == 0 && this.town.leased() == 0);
        assertThat(this.town.count("asobi.fleet.served", "backfill")).isZero();
    }

    @Test
    void stoppingLeavesNoTicketOnTheServer() {
        queueBotsForAPersonWhoGoes();
        this.town.application().stop();
        assertThat(this.town.server().state().queuedPlayers()).isEmpty();

        this.town.application().start();
        Puppet bob = this.town.person("bob").queue("party");
        this.town.within(7, () -> this.town.botsWith(bob).size() == 3);
    }

    private void queueBotsForAPersonWhoGoes() {
        this.town.start("size=6", "backfill.queue=party", "backfill.after=2s");
        Puppet ada = this.town.person("ada").queue("party");
        this.town.within(5, () -> this.town.busyBots() > 0);
        ada.leave();
        assertThat(ada.matchId()).isEmpty();
    }

    @Test
    void removedBotsLeaveNoTicketOnTheServer() {
        queueBotsForAPersonWhoGoes();
        this.town.fleets().get("extras").resize(0);
        this.town.pass(0.5);
        assertThat(this.town.server().state().queuedPlayers()).isEmpty();
    }

    @Test
    void theTicketOfABotThatHasNoSocketIsNoPerson() {
        queueBotsForAPersonWhoGoes();
        AsobiClient away = this.town.fleets().get("extras").bots().get(0);
        assertThat(this.town.server().state().queuedPlayers()).contains(away.playerId());
        away.disconnect();
        this.town.pass(20);
        assertThat(this.town.server().state().queuedPlayers()).containsExactly(away.playerId());

        away.connect();
        this.town.within(3, () -> this.town.busyBots() == 0);
        Puppet bob = this.town.person("bob").queue("party");
        this.town.within(7, () -> this.town.botsWith(bob).size() == 3);
    }

    @ParameterizedTest
    @CsvSource({"backfill.match=party, true", "populate.world=glaed, true", "populate.world=glade, false"})
    void aModeThatIsNeverListedGetsAHint(String policy, boolean hint, CapturedOutput output) {
        this.town.start("size=1", policy);
        this.town.person("ada").enterWorld("glade");
        this.town.pass(61);
        assertThat(output.getAll().contains("has not seen that mode in any listing"))
                .isEqualTo(hint);
    }

    @Test
    void tooFewBotsStayIdleAndTheDemandIsCounted(CapturedOutput output) {
        AsobiFleet fleet = this.town.start("size=2", "backfill.queue=party", "backfill.after=1s");
        Puppet ada = this.town.person("ada").queue("party");
        this.town.pass(15);
        assertThat(this.town.busyBots()).isZero();
        assertThat(this.town.count("asobi.fleet.unmet", "backfill")).isEqualTo(1);
        assertThat(output).containsOnlyOnce("has too few idle bots");

        fleet.resize(3);
        this.town.within(5, () -> this.town.botsWith(ada).size() == 3);
    }

    @Test
    void anotherFleetsTicketIsNoPerson() {
        this.town.start(
                "size=4",
                "backfill.queue=party",
                "backfill.after=1s",
                "asobi.fleets.regulars.size=1",
                "asobi.fleets.regulars.secret=s",
                "asobi.fleets.regulars.join.queue=party");
        this.town.pass(10);
        assertThat(this.town.busyBots()).isEqualTo(1);
    }

    @Test
    void aPersonWhomTheStateHidesKeepsTheBotAtTheCostOfOneRejoin() {
        this.town.start("size=2", "backfill.queue=foggy", "backfill.after=1s");
        Puppet ada = this.town.person("ada").queue("foggy");
        this.town.pass(8);
        ada.input(Map.of("hide", true));
        this.town.pass(45);
        assertThat(this.town.botsWith(ada)).hasSize(1);
        assertThat(ada.matchState().path("joins").asInt()).isEqualTo(3);
    }

    @Test
    void aStateThatNamesNobodyIsNoReasonToLeave(CapturedOutput output) {
        this.town.start("size=2", "backfill.queue=blind", "backfill.after=1s");
        Puppet ada = this.town.person("ada").queue("blind");
        this.town.pass(20);
        assertThat(this.town.botsWith(ada)).hasSize(1);
        assertThat(output).containsOnlyOnce("cannot tell when people leave");
    }

    @Test
    void aQueueThatAWorldBacksIsFilledAndLeft() {
        this.town.start("size=2", "backfill.queue=glade", "backfill.after=1s");
        Puppet ada = this.town.person("ada").queue("glade");
        this.town.pass(20);
        assertThat(this.town.botsWith(ada)).hasSize(1);
        ada.leave();
        this.town.within(10, () -> this.town.busyBots() == 0 && this.town.leased() == 0);
    }

    @Test
    void aWaitingMatchGetsJustEnoughBotsEachWithItsContext() {
        this.town.start(
                "size=5", "backfill.match=trio", "backfill.after=5s", "join.ctx.team=blue", "bots[0].ctx.team=red");
        Puppet ada = this.town.person("ada").enterMatch("trio");
        this.town.pass(4.9);
        assertThat(this.town.busyBots()).isZero();
        this.town.pass(15);
        assertThat(ada.matchState().findValuesAsString("team")).containsExactlyInAnyOrder("none", "red", "blue");
        assertThat(this.town.count("asobi.fleet.served", "backfill")).isEqualTo(1);

        ada.leave();
        this.town.within(10, () -> this.town.busyBots() == 0 && this.town.leased() == 0);
    }

    @Test
    void aScriptThatRefusesBotsIsReportedAndNotPestered(CapturedOutput output) {
        this.town.start("size=3", "backfill.match=gated", "backfill.after=1s");
        this.town.person("ada").enterMatch("gated");
        this.town.pass(25);
        assertThat(this.town.server().state().refusals("join_refused")).isEqualTo(1);
        assertThat(this.town.leased()).isZero();
        assertThat(output).contains("may want a join.ctx");
    }

    @Test
    void aBotWhoseLaneIsBusyKeepsItsSeat() {
        AsobiClient bot = this.town
                .start("size=1", "backfill.queue=foggy", "backfill.after=1s")
                .bots()
                .get(0);
        Puppet ada = this.town.person("ada").queue("foggy");
        this.town.within(5, () -> this.town.busyBots() == 1);
        bot.lane().execute(bot.next("dm.message", Object.class)::join);
        this.town.pass(10);
        assertThat(bot.status().problem()).contains("held its lane");
        assertThat(this.town.botsWith(ada)).hasSize(1);
        ada.direct(bot.playerId(), "Wake up");
    }

    @Test
    void aWrongOpsSecretIsReported(CapturedOutput output) {
        this.town.start("size=3", "backfill.queue=party", "asobi.ops.secret=wrong-one");
        this.town.pass(5);
        assertThat(output)
                .containsOnlyOnce("could not read the queue with asobi.ops.secret")
                .doesNotContain("wrong-one");
    }

    @Test
    void oneShardServesAMode() {
        for (int shard = 0; shard < 2; shard++) {
            this.town.start(
                    "size=8",
                    "backfill.queue=party",
                    "backfill.after=1s",
                    "asobi.shard.count=2",
                    "asobi.shard.index=" + shard);
        }
        Puppet ada = this.town.person("ada").queue("party");
        this.town.pass(10);
        assertThat(this.town.botsWith(ada)).containsExactly("extras-0", "extras-2", "extras-4");
        assertThat(this.town.busyBots()).isEqualTo(3);
    }
}
