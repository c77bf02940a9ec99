package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class PopulateTests {

    @RegisterExtension
    final Town town = new Town(1);

    @Test
    void botsKeepPeopleCompanyGiveUpSeatsAndLetTheWorldEnd() {
        AsobiFleet fleet = this.town.start("size=6", "populate.world=glade", "populate.per-world=2");
        this.town.pass(3);
        assertThat(this.town.busyBots()).isZero();

        List<Puppet> people = new ArrayList<>();
        for (int bots : new int[] {2, 2, 1, 0, 0}) {
            people.add(this.town.person("person" + people.size()).enterWorld("glade"));
            this.town.pass(3);
            assertThat(people.get(people.size() - 1).worldId())
                    .isEqualTo(people.get(0).worldId());
            assertThat(this.town.botsWith(people.get(0))).hasSize(bots);
        }
        people.subList(1, 5).forEach(Puppet::leave);
        this.town.within(3, () -> this.town.botsWith(people.get(0)).size() == 2);

        people.get(0).leave();
        this.town.within(10, () -> this.town.busyBots() == 0 && this.town.leased() == 0);
        this.town.pass(1);
        assertThat(Clients.result(fleet.bots().get(5).world().list())).isEmpty();
        assertThat(this.town.count("asobi.fleet.served", "populate")).isEqualTo(1);

        Puppet later = this.town.person("later").enterWorld("glade");
        this.town.within(3, () -> this.town.botsWith(later).size() == 2);
    }

    @Test
    void twoFleetsShareTheSeatsAndDoNotKeepEachOtherThere() {
        this.town.start(
                "size=2",
                "populate.world=glade",
                "populate.per-world=2",
                "asobi.fleets.sheep.size=2",
                "asobi.fleets.sheep.secret=s",
                "asobi.fleets.sheep.populate.world=glade",
                "asobi.fleets.sheep.populate.per-world=2");
        Puppet ada = this.town.person("ada").enterWorld("glade");
        this.town.pass(20);
        assertThat(this.town.botsWith(ada)).hasSize(3);
        assertThat(this.town.server().state().joins()).isEqualTo(4);

        ada.leave();
        this.town.within(10, () -> this.town.busyBots() == 0);
    }

    @Test
    void eachWorldIsServedByOneShard() {
        for (int shard = 0; shard < 2; shard++) {
            this.town.start(
                    "size=32",
                    "populate.world=glade",
                    "populate.per-world=2",
                    "asobi.shard.count=2",
                    "asobi.shard.index=" + shard);
        }
        List<Puppet> people = IntStream.range(0, 8)
                .mapToObj((i) -> this.town.person("person" + i))
                .toList();
        people.forEach((person) -> person.request("world.create", Map.of("mode", "glade")));
        this.town.pass(6);

        List<List<Integer>> shards = people.stream()
                .map((person) -> this.town.botsWith(person).stream()
                        .map((name) -> Integer.parseInt(name.substring("extras-".length())) % 2)
                        .toList())
                .toList();
        assertThat(shards).containsOnly(List.of(0, 0), List.of(1, 1));
    }

    @Test
    void botsComeBackAfterARestart() {
        this.town.start("size=2", "populate.world=glade", "populate.per-world=2");
        Puppet ada = this.town.person("ada").enterWorld("glade");
        this.town.pass(3);
        this.town.server().restart();
        ada.connect().enterWorld("glade");
        this.town.within(6, () -> this.town.botsWith(ada).size() == 2);
    }

    @Test
    void aPlainFleetThatFillsItsWorldsIsWarnedOnce(CapturedOutput output) {
        AsobiFleet fleet = this.town.start("size=4", "join.world=glade");
        this.town.pass(1);
        assertThat(output).doesNotContain("seats in a world");
        fleet.resize(10);
        fleet.awaitReady(Duration.ofSeconds(30));
        assertThat(output).containsOnlyOnce("Fleet extras has taken the last of the 5 seats in a world of glade");
    }
}
