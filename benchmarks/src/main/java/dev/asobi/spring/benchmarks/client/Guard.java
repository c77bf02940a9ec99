package dev.asobi.spring.benchmarks.client;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.world.WorldView;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;

/** The README's guard, whose post is where it spawns. Its condition also counts and times the frames. */
@AsobiBot("bench")
@ConditionalOnProperty(name = "benchmark.habit", havingValue = "GUARDS")
class Guard {

    private final Predicate<GameEntity> intruder;

    private final Probe probe;

    private int bot;

    private long seen;

    Guard(AsobiFleets fleets, Probe probe) {
        this.intruder = (entity) -> entity.x() > 100 && !fleets.isBot(entity.id());
        this.probe = probe;
    }

    @AsobiRoutine
    void watch(Routine r, AsobiClient me) {
        GameEntity post = r.view().self().orElseThrow();
        this.bot = Probe.botOf(post.id());
        while (true) {
            r.unless((view) -> counted(view).nearest(this.intruder).isPresent(), () -> {
                this.probe.countWalk(r.moveTo(post.x(), 100));
                r.sleep(Duration.ofSeconds(2));
                this.probe.countWalk(r.moveTo(post.x(), 300));
            });
            r.view().nearest(this.intruder).ifPresent((person) -> {
                if (r.follow(person.id(), 10, Duration.ofSeconds(10))) {
                    me.world().input(Map.of("arrest", person.id()));
                    r.sleep(Duration.ofSeconds(1));
                }
            });
        }
    }

    /** A view can show several new frames at once, and each of them has waited until now. */
    private WorldView counted(WorldView view) {
        long latest = view.tick() / 3;
        for (long sequence = this.seen + 1; this.seen > 0 && sequence <= latest; sequence++) {
            if (this.probe.isTiming()) {
                this.probe.time(this.bot, sequence);
            }
            this.probe.count();
        }
        this.seen = latest;
        return view;
    }

    /** The tutorial's way to walk. */
    static class Walking implements Locomotion {

        @Override
        public Object step(GameEntity self, double x, double y) {
            double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
            return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
        }
    }
}
