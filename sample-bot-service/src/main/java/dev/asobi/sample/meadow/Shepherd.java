package dev.asobi.sample.meadow;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.world.WorldView;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** The service's own client. It walks a circle in the middle zone, from where it hears the whole pasture. */
@Component
@Profile("!demo")
class Shepherd {

    private static final double RADIUS = 70;

    private final Counter updates;

    Shepherd(MeterRegistry meters) {
        this.updates = meters.counter("sample.entity.updates");
    }

    @AsobiScheduled("100ms")
    void walk(AsobiClient me, WorldView world) {
        world.self().ifPresent((self) -> {
            if (!Role.SHEPHERD.test(self)) {
                Role.SHEPHERD.take(me);
                return;
            }
            double ahead = Math.atan2(self.y() - Pasture.MIDDLE, self.x() - Pasture.MIDDLE) + 0.3;
            double x = Pasture.MIDDLE + RADIUS * Math.cos(ahead);
            double y = Pasture.MIDDLE + RADIUS * Math.sin(ahead);
            me.world().input(Step.toward(self, x, y, 2));
        });
    }

    @AsobiListener("world.tick")
    void count(WorldTick tick) {
        this.updates.increment(tick.updates().size());
    }
}
