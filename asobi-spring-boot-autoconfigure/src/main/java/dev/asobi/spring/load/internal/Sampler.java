package dev.asobi.spring.load.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.ServerStats;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.LoadMonitor;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;

/** Takes the readings of one run that no bot reports: of the fleet, the rate limiters, the server and the generator itself. */
final class Sampler implements AutoCloseable {

    private static final long PAUSE_CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(50);

    /** Anything shorter is the ordinary lateness of a timer. */
    private static final long LONG_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);

    private final Set<BotMonitor> monitors = ConcurrentHashMap.newKeySet();

    private final Map<String, Long> refusals = new HashMap<>();

    private final AtomicBoolean isRequestingStats = new AtomicBoolean();

    private final LoadTarget target;

    private final SampleCollector collector;

    private final Scheduler scheduler;

    /** Kept from the last reading, since the timer's thread must not copy a large fleet at every pause check. */
    private volatile List<AsobiClient> bots = List.of();

    private volatile boolean closed;

    private int nextLane;

    private long lastReading;

    private long lastCpu;

    Sampler(LoadTarget target, SampleCollector collector) {
        this.target = target;
        this.collector = collector;
        this.scheduler = target.runtime().environment().scheduler();
        this.lastReading = this.scheduler.nanoTime();
        this.lastCpu = cpuTime();
        target.runtime().connectLimiters().forEach((name, limiter) -> this.refusals.put(name, limiter.refusals()));
        schedulePauseCheck();
    }

    LoadMonitor newMonitor() {
        Duration heartbeats = this.target.runtime().settings().connection().heartbeatInterval();
        return new BotMonitor(this.collector, this.scheduler::nanoTime, heartbeats.toNanos(), this.monitors);
    }

    /** A timer that fires late shows a collection, a throttled container and a busy machine alike. */
    private void schedulePauseCheck() {
        long due = this.scheduler.nanoTime() + PAUSE_CHECK_INTERVAL;
        this.scheduler.schedule(() -> checkPause(due), PAUSE_CHECK_INTERVAL);
    }

    private void checkPause(long due) {
        if (this.closed) {
            return;
        }
        long now = this.scheduler.nanoTime();
        this.collector.time(Figure.GENERATOR_PAUSE, now - due);
        if (now - due >= LONG_PAUSE) {
            this.collector.count(Measurements.PAUSED, TimeUnit.NANOSECONDS.toMillis(now - due));
        }
        List<AsobiClient> bots = this.bots;
        if (!bots.isEmpty()
                && bots.get(Math.floorMod(this.nextLane++, bots.size())) instanceof DefaultAsobiClient bot) {
            bot.lane().offer(() -> this.collector.time(Figure.LANE_DELAY, this.scheduler.nanoTime() - now));
        }
        schedulePauseCheck();
    }

    /** Takes the readings that end a second. */
    void read() {
        this.bots = this.target.fleet().bots();
        this.collector.count(Measurements.PLANNED, this.bots.size());
        this.collector.count(Figure.READY, this.target.fleet().readyCount());
        if (2 * this.monitors.stream().filter(BotMonitor::isInOutage).count() > this.bots.size()) {
            this.collector.count(Measurements.OUTAGE, 1);
        }
        readRateLimiters();
        if (this.target.inRealTime()) {
            readCpu();
        }
    }

    /** Call it as a second begins, so that the answer falls within that second. */
    void requestServerStats() {
        AsobiOps ops = this.target.ops();
        if (ops != null && this.isRequestingStats.compareAndSet(false, true)) {
            this.target.runtime().environment().workers().calls().execute(() -> readServer(ops));
        }
    }

    private void readRateLimiters() {
        long totalWaiting = 0;
        long newcomers =
                this.monitors.stream().filter((bot) -> !bot.hasConnected()).count();
        for (var limiter : this.target.runtime().connectLimiters().entrySet()) {
            String name = limiter.getKey();
            long refused = limiter.getValue().refusals();
            this.collector.count(
                    Figure.REFUSALS, "rate_limited (" + name + ")", refused - this.refusals.getOrDefault(name, 0L));
            this.refusals.put(name, refused);
            // Bots that come back after an outage wait for permits too, but that is the server's doing.
            long waiting = Math.min(newcomers, limiter.getValue().waiting());
            this.collector.count(Measurements.AWAITING_PERMIT + "/" + name, waiting);
            totalWaiting += waiting;
        }
        this.collector.count(Measurements.AWAITING_PERMIT, Math.min(newcomers, totalWaiting));
    }

    private void readCpu() {
        long now = this.scheduler.nanoTime();
        // A runner that is catching up would divide by next to nothing.
        if (now - this.lastReading >= TimeUnit.MILLISECONDS.toNanos(500)) {
            long cpu = cpuTime();
            double cores = (double) (cpu - this.lastCpu) / (now - this.lastReading);
            if (cpu > 0) {
                double percent = 100 * cores / Runtime.getRuntime().availableProcessors();
                this.collector.level(Figure.GENERATOR_CPU, Math.min(100, percent), 1);
            }
            this.lastCpu = cpu;
            this.lastReading = now;
        }
    }

    /** Returns 0 where the system does not tell. */
    private static long cpuTime() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .orElse(Duration.ZERO)
                .toNanos();
    }

    private void readServer(AsobiOps ops) {
        try {
            ServerStats stats = ops.stats();
            this.collector.level(Figure.SERVER_MEMORY, (double) stats.memoryTotal(), 1);
            this.collector.level(Figure.SERVER_RUN_QUEUE, stats.runQueue(), 1);
        } catch (AsobiException ex) {
            String problem = "The load run cannot read the server's memory and run queue. ";
            this.target.group().log().warn("load stats", () -> problem + ex.getMessage());
        } finally {
            this.isRequestingStats.set(false);
        }
    }

    /** Counts what is overdue as a hold ends: whatever has waited a second, and twice as long as is usual in the stage. */
    void endHold(Measurements stage) {
        Map<Figure, Long> limits = new HashMap<>();
        ToLongFunction<Figure> limit = (figure) -> limits.computeIfAbsent(figure, (key) -> {
            double medianMillis = new Statistic(key, "p50").in(stage).orElse(0);
            return Math.max(MeanInterval.STALL_THRESHOLD, Math.round(2 * medianMillis * 1e6));
        });
        this.monitors.forEach((bot) -> bot.countOverdue(limit));
        this.collector.endStage(this.scheduler.nanoTime());
    }

    @Override
    public void close() {
        this.closed = true;
    }
}
