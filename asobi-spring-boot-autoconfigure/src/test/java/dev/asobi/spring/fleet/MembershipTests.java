package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.fleet.internal.BotConfig;
import dev.asobi.spring.fleet.internal.BotIdentities;
import dev.asobi.spring.fleet.internal.BotSpec;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.fleet.internal.FleetSpec;
import dev.asobi.spring.listener.AsobiBot;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.Assert;

/** How bots come into a fleet and leave it. */
@ExtendWith(OutputCaptureExtension.class)
class MembershipTests {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @RegisterExtension
    final Clients clients = new Clients();

    private AsobiFleet fleet;

    private Register register;

    private void start(int size) {
        ConfigurableApplicationContext context = this.clients.start(
                List.of(Register.class, Member.class),
                "asobi.fleets.club.size=" + size,
                "asobi.fleets.club.secret=club-secret");
        this.register = context.getBean(Register.class);
        this.fleet = context.getBean(AsobiFleet.class);
        this.fleet.awaitReady(PATIENCE);
    }

    @Test
    void aBotThatClosesItselfIsReplacedAndOneThatDisconnectsIsNot(CapturedOutput output) {
        start(2);
        List<AsobiClient> first = this.fleet.bots();
        String player = first.get(0).playerId();

        first.get(1).disconnect();
        first.get(0).lane().execute(first.get(0)::close);

        await().until(() -> this.fleet.bots().get(0) != first.get(0));
        assertThat(Clients.awaitReady(this.fleet.bots().get(0)).playerId()).isEqualTo(player);
        assertThat(this.fleet.bots().get(1)).isSameAs(first.get(1));
        assertThat(this.register.made).containsExactly(0, 1, 0);
        assertThat(this.register.destroyed).containsExactly(0);
        assertThat(output).containsOnlyOnce("club-0 was closed");
    }

    @Test
    void aBotConnectsOnlyWhenEveryEarlierOneOfItsIdentityHasClosed() {
        start(1);
        AsobiClient old = this.fleet.bots().get(0);
        CompletableFuture<Void> farewell = new CompletableFuture<>();
        old.lane().execute(farewell::join);

        for (int size : new int[] {0, 1, 0, 2}) {
            this.fleet.resize(size);
        }
        Clients.awaitReady(this.fleet.bots().get(1));
        List<AsobiState> states = List.of(old.state(), this.fleet.bots().get(0).state());
        farewell.complete(null);

        assertThat(states).containsExactly(AsobiState.CONNECTED, AsobiState.CLOSED);
        this.fleet.awaitReady(PATIENCE);
        assertThat(old.state()).isEqualTo(AsobiState.CLOSED);
        assertThat(this.clients.server().state().connects()).isEqualTo(3);
    }

    @Test
    void aSlowConstructorHoldsUpNoOtherResize() {
        start(2);
        CompletableFuture<Void> slow = new CompletableFuture<>();
        this.register.whenMade = (index) -> slow.join();
        CompletableFuture<Void> growing =
                CompletableFuture.runAsync(() -> this.fleet.resize(3), MembershipTests::onNewThread);
        await().until(() -> this.register.made.contains(2));

        try {
            assertThat(CompletableFuture.runAsync(() -> this.fleet.resize(1), MembershipTests::onNewThread))
                    .succeedsWithin(Duration.ofSeconds(10));
        } finally {
            slow.complete(null);
        }

        assertThat(growing).succeedsWithin(PATIENCE);
        this.fleet.awaitReady(PATIENCE);
        assertThat(this.fleet.bots()).extracting(AsobiClient::name).containsExactly("club-0", "club-1", "club-2");
        assertThat(this.register.destroyed).containsExactly(1);
    }

    @Test
    void theTimerRunsWhileAResizeBuildsClients() {
        ServerRuntime runtime = this.clients
                .start(List.of(), "asobi.fleets.club.size=0", "asobi.fleets.club.secret=club-secret")
                .getBean(ServerRuntime.class);
        CompletableFuture<Void> timerRan = new CompletableFuture<>();
        IntFunction<BotSpec> slowBots = (index) -> {
            // Later than the fleet's next sweep, which is on the same thread.
            runtime.environment().scheduler().schedule(() -> timerRan.complete(null), Duration.ofMillis(1100));
            assertThat(timerRan).succeedsWithin(Duration.ofSeconds(10));
            return new BotSpec(null, JoinPlan.nowhere(Duration.ZERO), mock(BotConfig.class));
        };
        FleetSpec spec =
                new FleetSpec("slow", 0, new BotIdentities("slow", "secret", false), slowBots, List.of(), 0, 1);
        DefaultAsobiFleet slow = DefaultAsobiFleets.managed(new DefaultAsobiFleets(List.of(spec), runtime, List::of))
                .get(0);
        slow.start();
        try {
            slow.resize(1);
            slow.awaitReady(PATIENCE);
            assertThat(slow.readyCount()).isEqualTo(1);
        } finally {
            slow.stop();
            slow.bots().forEach(AsobiClient::close);
        }
    }

    @Test
    void aConstructorThatThrowsLeavesTheFleetAsItWas() {
        start(1);
        this.register.whenMade = (index) -> Assert.state(index < 2, "No room");

        assertThatThrownBy(() -> this.fleet.resize(4)).hasRootCauseMessage("No room");

        assertThat(this.fleet.size()).isEqualTo(1);
        await().untilAsserted(() -> assertThat(this.register.destroyed).containsExactly(1));
        assertThat(this.clients.server().state().connects()).isEqualTo(1);
    }

    private static void onNewThread(Runnable task) {
        new Thread(task).start();
    }

    static class Register {

        final List<Integer> made = new CopyOnWriteArrayList<>();

        final List<Integer> destroyed = new CopyOnWriteArrayList<>();

        volatile IntConsumer whenMade = (index) -> {};
    }

    @AsobiBot("club")
    record Member(Register register, int index) {

        Member {
            register.made.add(index);
            register.whenMade.accept(index);
        }

        @PreDestroy
        void leave() {
            this.register.destroyed.add(this.index);
        }
    }
}
