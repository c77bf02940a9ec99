package dev.asobi.sample.demo;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.MatchState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Profile;
import org.springframework.stereotype.Component;

/** The service's own client. It runs laps, and {@code asobi.join.queue} finds it the next match when one ends. */
@Component
@Profile("demo")
class Runner {

    private static final Logger logger = LoggerFactory.getLogger(Runner.class);

    private final Counter matches;

    Runner(MeterRegistry meters) {
        this.matches = meters.counter("sample.matches");
    }

    @AsobiListener("match.state")
    void run(AsobiClient me, MatchState state) {
        state.get(me.playerId()).ifPresent((self) -> {
            double ahead = Math.atan2(self.y() - 300, self.x() - 400) + 0.3;
            me.match().input(Move.toward(self, 400 + 220 * Math.cos(ahead), 300 + 220 * Math.sin(ahead)));
        });
    }

    @AsobiListener("match.finished")
    void finished() {
        this.matches.increment();
        logger.info("Finished match {}", (long) this.matches.count());
    }
}
