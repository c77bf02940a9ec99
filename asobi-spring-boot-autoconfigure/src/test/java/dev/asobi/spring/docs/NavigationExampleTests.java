package dev.asobi.spring.docs;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;

/** Runs the examples of docs/navigation.md. The town has one wall, from (380, 200) to (390, 400). */
class NavigationExampleTests {

    private static final Predicate<GameEntity> HERO = (entity) -> "hero".equals(entity.text("role"));

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((server) -> server.seed(7));

    private final EmbeddedAsobiServer server = this.clients.server();

    private AsobiClient bot;

    private void start(Class<?> type) {
        AsobiFleet fleet = this.clients
                .start(
                        List.of(type, Town.class),
                        "asobi.fleets.folk.secret=folk-secret",
                        "asobi.fleets.folk.size=1",
                        "asobi.fleets.folk.join.world=meadow")
                .getBean(AsobiFleet.class);
        fleet.awaitReady(Duration.ofMinutes(1));
        this.bot = fleet.bots().get(0);
    }

    private void untilBot(Predicate<Point> condition) {
        this.server.advanceUntil(
                () -> this.bot
                        .world()
                        .view()
                        .self()
                        .map((self) -> new Point(self.x(), self.y()))
                        .filter(condition)
                        .isPresent(),
                Duration.ofSeconds(30));
    }

    private Puppet heroAt(double x, double y) {
        Puppet hero = this.server.puppet("hero").enterWorld("meadow");
        hero.input(Map.of("x", x, "y", y, "set", Map.of("role", "hero")));
        return hero;
    }

    @Test
    void theVillagerWalksItsRoundAndFlees() {
        start(Villager.class);
        untilBot((at) -> at.distanceTo(new Point(300, 150)) < 8);
        untilBot((at) -> at.distanceTo(new Point(200, 150)) < 2);
        heroAt(210, 150);
        untilBot((at) -> at.distanceTo(new Point(210, 150)) >= 149);
    }

    @Test
    void theSquireGoesRoundTheWallToItsPlace() {
        start(Squire.class);
        heroAt(480, 300);
        untilBot((at) -> at.y() < 200 || at.y() > 400);
        untilBot((at) -> at.distanceTo(new Point(450, 300)) < 2);
    }

    @Configuration(proxyBeanMethods = false)
    static class Town {

        @Bean
        NavigationMap town() {
            return NavigationMap.tiled(new ClassPathResource("town.tmx"), "Walls")
                    .withRadius(6);
        }

        @Bean
        Locomotion locomotion() {
            return (self, x, y) -> {
                double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
                return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
            };
        }
    }

    @AsobiBot("folk")
    static class Villager {

        @AsobiRoutine
        void stroll(Routine r) {
            r.moveAlong(List.of(new Point(300, 150), new Point(200, 150)));
            r.until((view) -> view.nearest(HERO).isPresent());
            r.view().nearest(HERO).ifPresent((hero) -> r.flee(hero.id(), 150, Duration.ofSeconds(10)));
        }
    }

    @AsobiBot("folk")
    static class Squire {

        @AsobiRoutine
        void escort(Routine r) {
            while (true) {
                r.until((view) -> view.nearest(HERO).isPresent());
                r.keepAt((view) -> view.nearest(HERO).map((hero) -> new Point(hero.x() - 30, hero.y())));
            }
        }
    }
}
