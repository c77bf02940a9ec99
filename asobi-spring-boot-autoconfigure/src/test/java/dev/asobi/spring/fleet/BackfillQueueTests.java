package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.test.Puppet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queues that hold tickets of people who have gone, or whom nobody matches. */
class BackfillQueueTests {

    @RegisterExtension
    final Town town = new Town(1);

    @ParameterizedTest
    @CsvSource({"party, 3", "trio, 2", "blind, 1", "glade, 1"})
    void botsMatchedWithAPersonWhoQuitServeTheNextAfterThirtySeconds(String mode, int bots) {
        start(mode, bots);
        Puppet ada = matchedAfterQuitting("ada", mode, bots);
        Puppet bob = this.town.person("bob").queue(mode);
        this.town.pass(29);
        assertThat(this.town.botsWith(ada)).hasSize(bots);
        this.town.within(8, () -> this.town.botsWith(bob).size() == bots);
    }

    @Test
    void aQuietPersonKeepsTheBotsWhileNobodyElseNeedsThem() {
        start("party", 6);
        Puppet ada = matched("ada", "party", 3);
        this.town.pass(40);
        Puppet bob = matched("bob", "party", 3);
        this.town.pass(40);
        assertThat(this.town.botsWith(ada)).hasSize(3);
        assertThat(this.town.botsWith(bob)).hasSize(3);

        matched("cyd", "party", 3);
        assertThat(this.town.botsWith(ada)).isEmpty();
        assertThat(this.town.botsWith(bob)).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"input", "message"})
    void oneSignOfLifeKeepsTheBotsForGood(String sign) {
        AsobiClient bot = start("party", 3).bots().get(0);
        Puppet ada = matched("ada", "party", 3);
        this.town.pass(5);
        if (sign.equals("input")) {
            ada.input(Map.of("hide", false));
        } else {
            ada.direct(bot.playerId(), "Good luck");
        }
        this.town.person("bob").queue("party");
        this.town.pass(55);
        assertThat(this.town.botsWith(ada)).hasSize(3);
    }

    @Test
    void noMatchIsLeftForTooFewBots() {
        start("party", 2);
        Puppet ada = this.town.person("ada").queue("party");
        matched("bob", "party", 2);
        this.town.person("cyd").queue("party");
        this.town.pass(55);
        assertThat(this.town.botsWith(ada)).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"party, 2", "trio, 1"})
    void aPersonWhoPlayedAndLeftKeepsNoBotsWithOneWhoQuit(String mode, int bots) {
        start(mode, bots + 1);
        this.town.person("ada").queue(mode).disconnect();
        Puppet bob = matched("bob", mode, bots);
        this.town.pass(3);
        bob.input(Map.of("hide", false));
        this.town.pass(3);
        bob.leave();
        Puppet cyd = this.town.person("cyd").queue(mode);
        this.town.within(40, () -> this.town.botsWith(cyd).size() == bots + 1);
    }

    @ParameterizedTest
    @CsvSource({"duel, 1, 1, 1", "duel, 2, 1, 1", "ranked, 1, 1, 3", "ranked, 3, 1, 3", "ranked, 2, 2, 2"})
    void peopleWhomNobodyMatchesKeepNoOneElseWaiting(String mode, int outliers, int people, int bots) {
        start(mode, 8);
        for (int i = 1; i <= outliers; i++) {
            this.town.person("outlier" + i).queue(mode, Map.of("skill", 5000 * i));
        }
        for (int round = 0; round < 2; round++) {
            String name = "person" + round;
            List<Puppet> waiting = IntStream.range(0, people)
                    .mapToObj((i) -> this.town.person(name + i).queue(mode, Map.of("skill", 1000)))
                    .toList();
            this.town.within(
                    15,
                    () -> waiting.stream()
                            .allMatch((person) -> this.town.botsWith(person).size() >= bots));
        }
    }

    private AsobiFleet start(String mode, int size) {
        return this.town.start("size=" + size, "backfill.queue=" + mode, "backfill.after=1s");
    }

    private Puppet matched(String name, String mode, int bots) {
        return awaitBots(this.town.person(name).queue(mode), bots);
    }

    private Puppet matchedAfterQuitting(String name, String mode, int bots) {
        return awaitBots(this.town.person(name).queue(mode).disconnect(), bots);
    }

    private Puppet awaitBots(Puppet person, int bots) {
        this.town.within(10, () -> this.town.botsWith(person).size() == bots);
        return person;
    }
}
