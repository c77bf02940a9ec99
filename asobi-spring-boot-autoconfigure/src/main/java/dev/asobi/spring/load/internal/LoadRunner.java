package dev.asobi.spring.load.internal;

import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.report.ReportFolder;
import dev.asobi.spring.support.internal.LoadMonitor;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiLoad}. Between runs it keeps the fleet empty. */
public final class LoadRunner implements AsobiLoad {

    private static final long TIME_TO_REPORT = TimeUnit.SECONDS.toNanos(20);

    private final CompletableFuture<Void> stop = new CompletableFuture<>();

    private final LoadPlan plan;

    private final LoadTarget target;

    private final SampleCollector collector;

    private final @Nullable Instant startAt;

    private final ReportFolder folder;

    private final Scheduler scheduler;

    private volatile CompletableFuture<Void> reported = CompletableFuture.completedFuture(null);

    public LoadRunner(
            LoadPlan plan,
            LoadTarget target,
            SampleCollector collector,
            @Nullable Instant startAt,
            ReportFolder folder) {
        this.plan = plan;
        this.target = target;
        this.collector = collector;
        this.startAt = startAt;
        this.folder = folder.ofShard(target.shardIndex(), target.shardCount());
        this.scheduler = target.runtime().environment().scheduler();
        InvalidPlanException.check(
                startAt == null || this.scheduler.instant().isBefore(startAt.plusSeconds(plan.seconds())),
                "asobi.load.start-at is %s, so the run is already over".formatted(startAt),
                "Set it to a time by which every shard will have started");
        this.folder.clear();
        target.fleet().resize(0);
    }

    @Override
    public LoadResult run() {
        return run(false);
    }

    /** Runs, and prints the summary before {@link #stop} lets the application close. */
    public LoadResult run(boolean printsSummary) {
        CompletableFuture<Void> reported = begin();
        try {
            this.target.fleet().resize(0);
            Instant start = Objects.requireNonNullElseGet(this.startAt, this.scheduler::instant);
            LoadResult result = write(new LoadRun(this.plan, this.target, this.collector, start, this.stop).record());
            if (printsSummary) {
                System.out.println(this.folder.summary(result));
            }
            return result;
        } finally {
            this.target.runtime().group(this.plan.fleet()).loadMonitors().set(() -> LoadMonitor.OFF);
            this.target.fleet().resize(0);
            reported.complete(null);
        }
    }

    private synchronized CompletableFuture<Void> begin() {
        Assert.state(this.reported.isDone(), "A load run is under way");
        this.reported = new CompletableFuture<>();
        return this.reported;
    }

    /** Files cannot be written by a thread that is interrupted. */
    private LoadResult write(Recording recording) {
        boolean wasInterrupted = Thread.interrupted();
        try {
            return this.folder.write(recording);
        } finally {
            if (wasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Ends any run for good, and waits for its report. */
    public void stop() {
        this.stop.complete(null);
        CompletableFuture<Void> reported = this.reported;
        if (!reported.isDone()) {
            this.scheduler.awaitDone(reported, TIME_TO_REPORT);
        }
    }

    public boolean isStopped() {
        return this.stop.isDone();
    }
}
