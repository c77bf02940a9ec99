package dev.asobi.spring.deploy;

import static dev.asobi.spring.client.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.test.Puppet;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/** Two processes of one application, in virtual time. */
class HandoverTests {

    private static final String IN_WORLD = "asobi.fleets.npcs.join.world=meadow_ttl";

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    @Test
    void aRollingDeployHandlesEachMessageOnceAndKeepsEachEntity() {
        Replica old = ready(IN_WORLD);
        this.clients.server().faults().delayNetwork(Duration.ofMillis(20));
        List<String> players = old.clients().stream().map(AsobiClient::playerId).toList();
        Puppet person = this.clients.server().puppet("ada").enterWorld("meadow_ttl");
        this.clients.pass(1);
        List<?> spawned = players.stream().skip(1).map(person::entity).toList();
        old.fleet().bots().forEach((bot) -> Clients.step(bot, Map.of("dx", 5)));
        this.clients.pass(1);
        List<?> entities = players.stream().skip(1).map(person::entity).toList();
        assertThat(entities).isNotEqualTo(spawned);
        Replica next = new Replica(this.clients, IN_WORLD);
        List<String> asked = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            asked.add("question " + i);
            person.direct(players.get(i % players.size()), asked.get(i));
            this.clients.server().advance(Duration.ofMillis(20));
        }
        await().until(() -> next.isReady() && old.isStandby());
        old.context.close();
        this.clients.pass(15);
        assertThat(old.handled).isNotEmpty();
        assertThat(next.handled).isNotEmpty();
        assertThat(Stream.concat(old.handled.stream(), next.handled.stream()))
                .containsExactlyInAnyOrderElementsOf(asked);
        assertThat(players.stream().skip(1).map(person::entity).toList()).isEqualTo(entities);
    }

    @ParameterizedTest
    @CsvSource({"meadow_ttl, false", "meadow, false", "meadow_ttl, true", "meadow, true"})
    void theBotsOfPopulateKeepTheirSeatsAndStillLeaveWithThePeople(String mode, boolean andBack) {
        String[] populate = {"asobi.fleets.npcs.populate.world=" + mode, "asobi.fleets.npcs.populate.per-world=2"};
        Replica old = ready(populate);
        this.clients.server().faults().delayNetwork(Duration.ofMillis(20));
        List<String> players =
                old.fleet().bots().stream().map(AsobiClient::playerId).toList();
        Puppet person = this.clients.server().puppet("ada").enterWorld(mode);
        this.clients.pass(3);
        List<String> seated = inWorlds(players);
        assertThat(seated).hasSize(2);
        old.fleet().bots().stream()
                .filter((bot) -> seated.contains(bot.playerId()))
                .forEach((bot) -> Clients.step(bot, Map.of("dx", 5)));
        this.clients.pass(1);
        List<?> entities = seated.stream().map(person::entity).toList();
        Runnable watch = () -> {
            for (int i = 0; i < 1000; i++) {
                this.clients.server().advance(Duration.ofMillis(20));
                assertThat(inWorlds(players)).isEqualTo(seated);
            }
        };

        Replica next = new Replica(this.clients, populate);
        watch.run();
        assertThat(next.isReady()).isTrue();
        (andBack ? next : old).context.close();
        watch.run();

        if (mode.equals("meadow_ttl")) {
            assertThat(seated.stream().map(person::entity).toList()).isEqualTo(entities);
        }
        person.leave();
        await().until(() -> inWorlds(players).isEmpty());
    }

    @Test
    void aReleaseWithoutPopulateTakesItsBotsOut() {
        Replica old = ready("asobi.fleets.npcs.populate.world=meadow_ttl", "asobi.fleets.npcs.populate.per-world=2");
        List<String> players =
                old.fleet().bots().stream().map(AsobiClient::playerId).toList();
        this.clients.server().puppet("ada").enterWorld("meadow_ttl");
        await().until(() -> inWorlds(players).size() == 2);

        ready();

        await().until(() -> inWorlds(players).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {IN_WORLD, "asobi.fleets.npcs.join.world=meadow"})
    void eachBotHandlesEachMessageOfItsChannelsOnce(String place) {
        String channels = "asobi.fleets.npcs.join.channels=world:{id}";
        Replica old = ready(place, channels);
        this.clients.server().faults().delayNetwork(Duration.ofMillis(20));
        Puppet person = this.clients.server().puppet("ada").enterWorld(place.substring(place.indexOf('=') + 1));
        String channel = "world:" + person.worldId().orElseThrow();
        person.joinChannel(channel);
        List<String> expected = new ArrayList<>();

        Replica next = new Replica(this.clients, place, channels);
        for (int i = 0; i < 200; i++) {
            person.say(channel, "line " + i);
            for (int bot = 0; bot < 3; bot++) {
                expected.add("npcs-" + bot + " line " + i);
            }
            this.clients.server().advance(Duration.ofMillis(30));
        }
        old.context.close();
        this.clients.pass(5);

        assertThat(List.of(old.handled, next.handled)).noneMatch(List::isEmpty);
        assertThat(Stream.concat(old.handled.stream(), next.handled.stream()))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void shardsWithFixedIndexesAreReplacedOneByOne() {
        IntFunction<String[]> shard = (index) ->
                new String[] {IN_WORLD, "asobi.fleets.npcs.size=4", "asobi.shard.count=2", "asobi.shard.index=" + index
                };
        List<Replica> all = new ArrayList<>(List.of(ready(shard.apply(0)), ready(shard.apply(1))));
        this.clients.server().faults().delayNetwork(Duration.ofMillis(20));
        List<String> bots = all.stream()
                .flatMap((replica) -> replica.fleet().bots().stream())
                .map(AsobiClient::playerId)
                .toList();
        List<String> players = Stream.concat(
                        bots.stream(), Stream.of(all.get(0).own().playerId()))
                .toList();
        Puppet person = this.clients.server().puppet("ada");
        List<String> asked = new ArrayList<>();
        Runnable ask = () -> {
            for (int i = 0; i < 200; i++) {
                asked.add("question " + asked.size());
                person.direct(players.get(i % players.size()), asked.get(asked.size() - 1));
                this.clients.server().advance(Duration.ofMillis(30));
                assertThat(inWorlds(bots)).isEqualTo(bots);
            }
        };

        for (int index = 0; index < 2; index++) {
            all.add(new Replica(this.clients, shard.apply(index)));
            ask.run();
            all.get(index).context.close();
            ask.run();
        }
        this.clients.pass(1);

        assertThat(all).noneMatch((replica) -> replica.handled.isEmpty());
        assertThat(all.stream().flatMap((replica) -> replica.handled.stream()))
                .containsExactlyInAnyOrderElementsOf(asked);
    }

    private List<String> inWorlds(List<String> players) {
        return players.stream()
                .filter((id) -> this.clients.server().state().worldOf(id).isPresent())
                .toList();
    }

    @Test
    void aStandbyIsHealthyRunsNothingAndHoldsOneSocketForEachGroup() {
        Replica old = ready(IN_WORLD);
        Replica next = ready(IN_WORLD);
        this.clients.pass(1);
        old.scheduledRuns.set(0);
        this.clients.pass(60);
        assertThat(old.isStandby()).isTrue();
        assertThat(old.scheduledRuns).hasValue(0);
        assertThat(next.scheduledRuns).hasPositiveValue();
        assertThat(old.openSockets()).isEqualTo(2);
        assertThat(old.context.getBean(HealthIndicator.class).health().getStatus())
                .isEqualTo(Status.UP);
        MeterRegistry meters = old.context.getBean(MeterRegistry.class);
        assertThat(meters.get("asobi.standby").tag("client", "npcs").gauge().value())
                .isEqualTo(3);
        assertThat(meters.get("asobi.ready").tag("client", "npcs").gauge().value())
                .isZero();
        Puppet person = this.clients.server().puppet("ada");
        old.own().chat().direct(person.id(), "still here");
        await().until(() -> person.received("dm.message").size() == 1);
    }

    @Test
    void aStandbyThatReconnectsLeavesTheActiveProcessItsWorld() {
        Replica old = ready(IN_WORLD);
        Replica next = ready(IN_WORLD);
        this.clients.pass(1);
        old.cut();
        old.mend();
        this.clients.pass(2);
        old.cut();
        this.clients.pass(15);
        Clients.step(next.fleet().bots().get(0), Map.of("dx", 1));
        assertThat(next.isReady()).isTrue();
    }

    @Test
    void aLeasedBotAndOneInAMatchFinishInTheOldProcess() {
        Replica old = ready();
        AsobiClient playing = old.fleet().bots().get(2);
        playing.match().findOrCreate("arena");
        await().until(() -> playing.match().state().isPresent());
        BotLease lease = old.fleet().lease(1);
        int leased = old.fleet().bots().indexOf(lease.bots().get(0));
        Replica next = new Replica(this.clients);
        this.clients.pass(30);
        assertThat(next.fleet().readyCount()).isEqualTo(1);
        assertThat(next.fleet().bots().get(leased).status().standby()).isTrue();
        assertThat(old.fleet().readyCount()).isEqualTo(2);
        lease.close();
        playing.match().input(Map.of("finish", true));
        await().until(() -> next.isReady() && old.isStandby());
    }

    @Test
    void afterACrashTheStandbyHandlesWhatItHeardSinceTheLastSignOfLife() {
        Replica standby = ready();
        Replica active = ready();
        Puppet person = this.clients.server().puppet("ada");
        person.direct(active.own().playerId(), "early");
        this.clients.pass(5);
        active.cut();
        person.direct(standby.own().playerId(), "late");
        this.clients.server().advanceUntil(standby::isReady, Duration.ofSeconds(16));
        this.clients.pass(1);
        assertThat(active.handled).containsExactly("early");
        assertThat(standby.handled).containsExactly("late again");
    }

    @Test
    void aStandbyKeepsTheLatestEventsThatFitTheBudgetOfAllLanes() {
        Replica standby = ready("asobi.lanes.max-total-size=64KB");
        ready().cut();
        Puppet person = this.clients.server().puppet("ada");
        for (int i = 0; i < 100; i++) {
            person.direct(standby.own().playerId(), "x".repeat(1900) + i);
            this.clients.server().advance(Duration.ofMillis(50));
        }

        this.clients.server().advanceUntil(standby::isReady, Duration.ofSeconds(16));
        this.clients.pass(1);

        assertThat(standby.handled.stream().map((text) -> text.substring(1900)))
                .hasSizeLessThan(32)
                .endsWith("98 again", "99 again");
        assertThat(standby.context
                        .getBean(MeterRegistry.class)
                        .get("asobi.frames.dropped")
                        .tags("client", "default", "reason", "lane_full")
                        .counter()
                        .count())
                .isZero();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFleetThatHasLostItsFirstBotToAResizeStillHandsOver(boolean growsAgain) {
        Replica old = ready();
        BotLease first = old.fleet().lease(1);
        BotLease second = old.fleet().lease(1);
        first.close();
        old.fleet().resize(1);
        second.close();
        this.clients.pass(10);
        assertThat(old.fleet().bots()).extracting(AsobiClient::name).containsExactly("npcs-1");
        if (growsAgain) {
            old.fleet().resize(2);
            this.clients.pass(10);
            assertThat(old.openSockets()).isEqualTo(3);
        }

        Replica next = ready();
        this.clients.pass(1);
        this.clients.server().puppet("ada").direct(next.fleet().bots().get(1).playerId(), "hello");
        this.clients.pass(1);

        assertThat(old.handled).isEmpty();
        assertThat(next.handled).containsExactly("hello");
    }

    @Test
    void aCrashedProcessThatRestartsAtOnceCostsNoEvent() {
        Replica standby = ready();
        ready().cut();
        this.clients.server().puppet("ada").direct(standby.own().playerId(), "late");
        new Replica(this.clients);
        this.clients.pass(20);
        assertThat(standby.handled).containsExactly("late again");
    }

    @Test
    void aProcessThatStopsHandsItsPlayersToAStandby() {
        Replica standby = ready();
        Replica active = ready();
        this.clients.pass(1);
        this.clients.server().puppet("ada").direct(active.own().playerId(), "hello");
        this.clients.pass(1);
        active.context.close();
        assertThat(standby.isReady()).isTrue();
        assertThat(standby.handled).isEmpty();
    }

    @Test
    void aProcessThatIsAloneSendsOneSignalForEachGroupAndRecordsNone() {
        Replica alone = ready("asobi.recorder.frames=100");
        this.clients.pass(120);
        assertThat(alone.signalsSent).hasValue(2);
        assertThat(alone.handled).isEmpty();
        assertThat(((DefaultAsobiClient) alone.own()).recorder().framesAfter(0))
                .isNotEmpty()
                .noneMatch((frame) -> frame.text().contains("dm."));
    }

    @Test
    void withoutExclusiveEveryProcessActsAndNoneSignals() {
        Replica one = ready("asobi.exclusive=false");
        Replica two = ready("asobi.exclusive=false");
        this.clients.server().puppet("ada").direct(one.own().playerId(), "hello");
        this.clients.pass(1);
        assertThat(List.of(one.handled, two.handled)).containsOnly(List.of("hello"));
        assertThat(one.signalsSent).hasValue(0);
    }

    @Test
    void anotherApplicationIsNoRival() {
        Replica one = ready("spring.application.name=shop");
        Replica two = ready("spring.application.name=guild");
        this.clients.pass(30);
        assertThat(List.of(one, two)).allMatch((replica) -> replica.isReady() && replica.handled.isEmpty());
    }

    @Test
    void aSignalFromAnotherPlayerIsAnOrdinaryMessage() {
        Replica alone = ready();
        String text = "asobi-owner/1 0a active ff 99999999999999 -";
        this.clients.server().puppet("ada").direct(alone.own().playerId(), text);
        this.clients.pass(1);
        assertThat(alone.handled).containsExactly(text);
    }

    private Replica ready(String... properties) {
        Replica replica = new Replica(this.clients, properties);
        await().until(replica::isReady);
        return replica;
    }
}
