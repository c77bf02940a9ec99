package dev.asobi.spring.benchmarks.client;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.benchmarks.SendTimes;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.UUID;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The whole starter, with its meters on. Arguments: port, bots, the file of send times, world or match, the habit. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
    StarterClient.Watcher.class,
    StarterClient.Walker.class,
    StarterClient.Player.class,
    StarterClient.Sleeper.class,
    Guard.class,
    Guard.Walking.class
})
public class StarterClient {

    public static void main(String[] arguments) throws IOException {
        Probe probe = new Probe(new SendTimes(Path.of(arguments[2])));
        SpringApplication application = new SpringApplication(StarterClient.class);
        application.addInitializers((context) -> context.getBeanFactory().registerSingleton("probe", probe));
        if (arguments[4].equals("GUARDS_WITH_MAP")) {
            NavigationMap map = NavigationMap.grid(128, 128, 8, (column, row) -> row != 25 || column % 8 == 4)
                    .withRadius(3);
            application.addInitializers((context) -> context.getBeanFactory().registerSingleton("map", map));
        }
        ConfigurableApplicationContext context = application.run(
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--asobi.url=http://127.0.0.1:" + arguments[0],
                "--asobi.fleets.bench.size=" + arguments[1],
                "--asobi.fleets.bench.secret=" + UUID.randomUUID(),
                "--asobi.fleets.bench.join." + arguments[3] + "=benchmark",
                // With no limits every bot arrives at once, at code that is not compiled yet.
                "--asobi.request-timeout=60s",
                "--asobi.limits.connects=0",
                "--asobi.limits.logins=0",
                "--asobi.limits.registrations=0",
                "--asobi.limits.requests=0",
                "--benchmark.habit=" + arguments[4].replace("_WITH_MAP", ""));
        // Fails unless the meters are really there.
        Timer ackLag = context.getBean(MeterRegistry.class)
                .get("asobi.ack.lag")
                .tag("client", "bench")
                .timer();
        probe.serve(ackLag::count, context.getBean(AsobiFleets.class).get("bench")::resize);
    }

    /** Searches the view on every tick, or the players in every state. */
    @AsobiBot("bench")
    @ConditionalOnExpression("'${benchmark.habit}' != 'GUARDS'")
    static class Watcher {

        private final Probe probe;

        Watcher(Probe probe) {
            this.probe = probe;
        }

        @AsobiListener("world.tick")
        void on(WorldTick tick, WorldView world) {
            if (this.probe.isTiming()) {
                this.probe.time(Probe.botOf(world.self().orElseThrow().id()), requireNonNull(tick.frameSeq()));
            }
            // A frame counts only if the view shows the herd, so the driver notices a view that is wrong.
            if (world.nearest().isPresent()) {
                this.probe.count();
            }
        }

        @AsobiListener("match.state")
        void on(MatchState state) {
            double least = Double.POSITIVE_INFINITY;
            for (GameEntity player : state.entities()) {
                least = Math.min(least, player.x() + player.y());
            }
            if (Double.isFinite(least)) {
                this.probe.count();
            }
        }
    }

    @AsobiBot("bench")
    @ConditionalOnProperty(name = "benchmark.habit", havingValue = "WALKS")
    static class Walker {

        @AsobiScheduled("1s")
        void walk(AsobiClient me) {
            me.world().input(new Step(1, 0));
        }
    }

    @AsobiBot("bench")
    @ConditionalOnProperty(name = "benchmark.habit", havingValue = "PLAYS")
    static class Player {

        private double heading;

        @AsobiScheduled("100ms")
        void walk(AsobiClient me) {
            this.heading += 0.1;
            me.world().input(new Step(Math.cos(this.heading), Math.sin(this.heading)));
        }
    }

    @AsobiBot("bench")
    @ConditionalOnProperty(name = "benchmark.habit", havingValue = "SLEEPS")
    static class Sleeper {

        private final Probe probe;

        Sleeper(Probe probe) {
            this.probe = probe;
        }

        @AsobiRoutine
        void doze(Routine r) {
            this.probe.countRoutines(1);
            try {
                while (true) {
                    r.sleep(Duration.ofSeconds(10));
                }
            } finally {
                this.probe.countRoutines(-1);
            }
        }
    }

    record Step(double dx, double dy) {}
}
