package dev.asobi.spring.routine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.WalkingTests.Step;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** A whole character, as a user would write and test it. */
class GuardTests {

    private static final Predicate<GameEntity> HERO = (entity) -> "hero".equals(entity.text("role"));

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime(
            (server) -> server.game(Path.of("src/test/resources/guard-game")).seed(7));

    private final EmbeddedAsobiServer server = this.clients.server();

    private AsobiClient guard;

    @BeforeEach
    void postTheGuard() {
        AsobiFleet guards = this.clients
                .start(
                        List.of(Guard.class, Oracle.class, Gaits.class),
                        "asobi.fleets.guards.secret=guards-secret",
                        "asobi.fleets.guards.join.world=keep",
                        "asobi.fleets.guards.bots[0].config.route[0].x=400",
                        "asobi.fleets.guards.bots[0].config.route[0].y=100",
                        "asobi.fleets.guards.bots[0].config.route[1].x=400",
                        "asobi.fleets.guards.bots[0].config.route[1].y=300")
                .getBean(AsobiFleet.class);
        guards.awaitReady(MINUTE);
        this.guard = guards.bots().get(0);
    }

    private void untilAt(double x, double y) {
        this.server.advanceUntil(
                () -> this.guard
                        .world()
                        .view()
                        .self()
                        .filter((self) -> Math.hypot(self.x() - x, self.y() - y) <= 1)
                        .isPresent(),
                MINUTE);
    }

    @Test
    void patrolsFightsAHeroAndGoesBackToItsRoute() {
        untilAt(400, 100);
        untilAt(400, 300);
        untilAt(400, 100);

        Puppet hero = this.server.puppet("hero").enterWorld("keep");
        hero.input(Map.of("x", 100, "y", 180));
        this.server.advance(Duration.ofSeconds(5));
        assertThat(hero.self().path("hp").asInt()).isEqualTo(20);
        this.server.advanceUntil(() -> hero.self().path("hp").asInt() < 10, MINUTE);

        int wounded = hero.self().path("hp").asInt();
        this.server.advance(Duration.ofSeconds(3));
        assertThat(wounded - hero.self().path("hp").asInt())
                .as("blows, one for each step's time")
                .isBetween(29, 31);

        hero.leave();
        untilAt(400, 300);
    }

    @Test
    void answersInOrderAsItWalks() {
        Puppet visitor = this.server.puppet("visitor");
        visitor.direct(this.guard.playerId(), "Who").direct(this.guard.playerId(), "Why");
        untilAt(400, 300);
        assertThat(visitor.received("dm.message"))
                .extracting((message) -> message.path("content").asString())
                .containsExactly("Who, indeed", "Why, indeed");
    }

    @AsobiBot("guards")
    static class Guard {

        private final Oracle oracle;

        Guard(Oracle oracle) {
            this.oracle = oracle;
        }

        @AsobiRoutine
        void watch(Routine r, AsobiClient me, @AsobiBotConfig Post post) {
            while (true) {
                r.unless(view -> view.nearest(HERO).isPresent(), () -> {
                    for (Spot spot : post.route()) {
                        r.moveTo(spot.x(), spot.y());
                        r.sleep(Duration.ofSeconds(2));
                    }
                });
                r.view().nearest(HERO).ifPresent(hero -> {
                    if (r.follow(hero.id(), 20, Duration.ofSeconds(5))) {
                        me.world().input(new Attack(hero.id()));
                    }
                });
            }
        }

        @AsobiListener("dm.message")
        void answer(DirectMessage question, Routine r, AsobiClient me) {
            me.chat().direct(question.senderId(), r.call(() -> oracle.ask(question.content())));
        }
    }

    record Post(List<Spot> route) {}

    record Spot(double x, double y) {}

    record Attack(String target) {}

    static class Oracle {

        String ask(String question) {
            return question + ", indeed";
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Gaits {

        @Bean
        @Qualifier("guards")
        Locomotion march() {
            return (self, x, y) -> Step.toward(self, x, y, 5);
        }

        @Bean
        @Primary
        Locomotion standStill() {
            return (self, x, y) -> new Step(0, 0);
        }
    }
}
