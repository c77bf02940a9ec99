package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Starts and stops a fleet's policies. Each start begins afresh. */
final class Policies {

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private static final Log logger = LogFactory.getLog(AsobiFleet.class);

    private final List<Runnable> stops = new ArrayList<>(0);

    private final FleetSpec fleet;

    private final ServerRuntime runtime;

    private final Members members;

    private final BotPool pool;

    private final BotPlaces botPlaces;

    Policies(FleetSpec fleet, ServerRuntime runtime, Members members, BotPool pool, BotPlaces botPlaces) {
        this.fleet = fleet;
        this.runtime = runtime;
        this.members = members;
        this.pool = pool;
        this.botPlaces = botPlaces;
    }

    synchronized void start() {
        for (PolicySpec spec : this.fleet.policies()) {
            if (spec instanceof PolicySpec.ForWorlds || this.fleet.serves(spec.mode())) {
                start(spec);
            } else {
                logger.info("Fleet %s leaves the backfill of %s to another shard"
                        .formatted(this.fleet.name(), LogText.of(spec.mode())));
            }
        }
    }

    private void start(PolicySpec spec) {
        this.pool.reclaim();
        ClientEnvironment environment = this.runtime.environment();
        PolicyContext context = new PolicyContext(
                spec,
                this.runtime.group(this.fleet.name()),
                this.members,
                this.pool,
                this.botPlaces,
                environment.scheduler());
        Policy policy;
        if (spec instanceof PolicySpec.ForWorlds worlds) {
            policy = new Populate(worlds, context, this.fleet::serves);
        } else if (spec instanceof PolicySpec.ForQueue queue) {
            policy = new QueueBackfill(queue, context, environment.workers().calls());
        } else {
            policy = new MatchBackfill((PolicySpec.ForMatches) spec, context);
        }
        AtomicBoolean due = new AtomicBoolean();
        Runnable look = () -> {
            due.set(false);
            policy.look();
        };
        Future<?> timer = environment
                .scheduler()
                .repeat(
                        () -> {
                            if (due.compareAndSet(false, true)) {
                                context.run(look);
                            }
                        },
                        INTERVAL,
                        INTERVAL);
        this.stops.add(() -> {
            timer.cancel(false);
            context.stop();
            this.botPlaces.lane().execute(policy::stop);
        });
    }

    synchronized void stop() {
        this.stops.forEach(Runnable::run);
        this.stops.clear();
    }
}
