package dev.asobi.spring.load.internal;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.LoadResult.Verdict;
import dev.asobi.spring.load.internal.report.ReportFolder;
import dev.asobi.spring.load.internal.report.Summary;
import dev.asobi.spring.support.internal.LoadMonitor;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiLoad}. Between runs it keeps the fleet empty. */
public final class LoadRunner implements AsobiLoad {

    private static final Log logger = LogFactory.getLog(LoadRunner.class);

    private static final int STEPS_PER_SECOND = 10;

    private static final long STEP = TimeUnit.SECONDS.toNanos(1) / STEPS_PER_SECOND;

    private static final int SECONDS_PER_PROGRESS = 5;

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
        check(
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
            LoadResult result = write(new Run(start).record());
            if (printsSummary) {
                System.out.println(this.folder.summary(result));
            }
            return result;
        } finally {
            this.target.group().loadMonitors().set(() -> LoadMonitor.OFF);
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

    /** One pass through a plan, on the caller's thread. It keeps to the clock, so that shards stay in step without talking. */
    private final class Run {

        private final List<Recording.Stage> stages = new ArrayList<>();

        private final List<Measurements.Packed> timeline = new ArrayList<>();

        private final List<String> endedBy = new ArrayList<>();

        private final LoadPlan plan = LoadRunner.this.plan;

        private final LoadTarget target = LoadRunner.this.target;

        private final SampleCollector collector = LoadRunner.this.collector;

        private final Scheduler scheduler = LoadRunner.this.scheduler;

        private final Instant start;

        private final long origin;

        /** How many seconds of the plan had passed before this process began. */
        private final long missedSeconds;

        private Measurements point = new Measurements(0);

        private long second;

        Run(Instant start) {
            this.start = start;
            Duration late = Duration.between(start, this.scheduler.instant());
            this.origin = this.scheduler.nanoTime() - late.toNanos();
            this.missedSeconds = late.toSeconds();
        }

        Recording record() {
            if (this.missedSeconds < 0) {
                logger.info("The load run begins at " + this.start);
            }
            if (awaitStep(0)) {
                try (Sampler sampler = new Sampler(this.target, this.collector)) {
                    this.target.group().loadMonitors().set(sampler::newMonitor);
                    this.collector.beginRun(this.scheduler::nanoTime);
                    for (int index = 0; index < this.plan.stages().size() && this.endedBy.isEmpty(); index++) {
                        runStage(index, sampler);
                    }
                }
            }
            addLateSamples();
            if (this.point.seconds() > 0) {
                this.timeline.add(this.point.pack());
            }
            return new Recording(
                    this.plan,
                    List.of(this.target.runtime().settings().address().toString()),
                    this.start,
                    this.target.shardIndex(),
                    this.target.shardCount(),
                    this.stages,
                    this.timeline,
                    this.endedBy);
        }

        private void runStage(int index, Sampler sampler) {
            LoadPlan.Stage stage = this.plan.stages().get(index);
            long length = stage.rampSeconds() + stage.holdSeconds();
            Measurements measured = new Measurements(0);
            boolean continues = true;
            for (long elapsed = 0; elapsed < length && continues; elapsed++) {
                sampler.requestServerStats();
                continues = runSecond(index, elapsed);
                boolean isHold = elapsed >= stage.rampSeconds();
                sampler.read();
                if (isHold && (elapsed == length - 1 || !continues)) {
                    sampler.endHold(measured);
                }
                Measurements latest = this.collector.collect();
                if (isHold) {
                    measured.append(latest);
                } else {
                    measured.appendRamp(latest);
                }
                addToTimeline(latest);
                if (++this.second % SECONDS_PER_PROGRESS == 0 && this.second > this.missedSeconds) {
                    showProgress(index, isHold, latest);
                }
            }
            if (measured.seconds() > 0) {
                endStage(index, measured, continues);
            }
        }

        /** Follows the ramp for a second, and says whether the run goes on. */
        private boolean runSecond(int index, long elapsed) {
            for (int step = 1; step <= STEPS_PER_SECOND; step++) {
                int size = this.plan.sizeAt(index, elapsed + (double) step / STEPS_PER_SECOND);
                if (!resize(size) || !awaitStep(this.second * STEPS_PER_SECOND + step)) {
                    return false;
                }
            }
            return true;
        }

        private boolean resize(int size) {
            try {
                if (size != this.target.fleet().size() && this.second >= this.missedSeconds) {
                    this.target.fleet().resize(size);
                }
                return true;
            } catch (RuntimeException ex) {
                logger.error("The load run could not make its bots", ex);
                this.endedBy.add("The run could not make its bots: " + LogText.of(ex.getMessage()));
                return false;
            }
        }

        private boolean awaitStep(long step) {
            long remaining = this.origin + step * STEP - this.scheduler.nanoTime();
            if (remaining > 0) {
                this.scheduler.awaitDone(LoadRunner.this.stop, remaining);
            }
            if (LoadRunner.this.stop.isDone() || Thread.currentThread().isInterrupted()) {
                this.endedBy.add("The run was interrupted.");
            }
            return this.endedBy.isEmpty();
        }

        private void addToTimeline(Measurements latest) {
            this.point.append(latest);
            if (this.point.seconds() == this.plan.secondsPerPoint()) {
                this.timeline.add(this.point.pack());
                this.point = new Measurements(0);
            }
        }

        private void endStage(int index, Measurements measured, boolean isComplete) {
            List<ValidityWarning> warnings = new ArrayList<>(ValidityWarning.forStage(measured, this.plan));
            if (!isComplete) {
                warnings.add(
                        new ValidityWarning("The hold was cut short after %d s.".formatted(measured.seconds()), true));
            }
            if (this.missedSeconds > this.plan.holdStartOf(index)) {
                String late = "The application was ready %d s after asobi.load.start-at, when the hold had begun.";
                warnings.add(new ValidityWarning(late.formatted(this.missedSeconds), true));
            }
            this.stages.add(new Recording.Stage(measured.pack(), warnings));
            addLateSamples();
            List<Verdict> verdicts = IntStream.rangeClosed(0, index)
                    .mapToObj((each) ->
                            this.stages.get(each).evaluate(this.plan, each).verdict())
                    .toList();
            logger.info("Stage %d of %d: %s"
                    .formatted(index + 1, this.plan.stages().size(), Summary.label(verdicts.get(index))));
            boolean isLast = index == this.plan.stages().size() - 1;
            if (!verdicts.stream().allMatch(Verdict.PASSED::equals)
                    && this.plan.stopOnFailure()
                    && isComplete
                    && !isLast) {
                this.endedBy.add(
                        Recording.STOPPED_ON_FAILURE + (index + 1) + ", since a stage failed by its own figures.");
            }
        }

        /** Gives each stage the calls that it began and that ended after it. */
        private void addLateSamples() {
            for (int index = 0; index < this.stages.size(); index++) {
                Recording.Stage stage = this.stages.get(index);
                Measurements measured = stage.measured().unpack();
                measured.merge(this.collector.collectLate(index));
                this.stages.set(index, new Recording.Stage(measured.pack(), stage.doubts()));
            }
        }

        private void showProgress(int index, boolean isHold, Measurements latest) {
            String figures = Stream.of(Figure.ACK_LAG, Figure.STATE_INTERVAL, Figure.RPC)
                    .map((figure) -> new Statistic(figure, "p99"))
                    .flatMap((p99) -> p99.in(latest).stream().mapToObj((value) -> ", " + p99 + " " + p99.format(value)))
                    .collect(Collectors.joining());
            logger.info("%s of %s, stage %d (%s): %d of %d bots ready%s"
                    .formatted(
                            Summary.clock(this.second),
                            Summary.clock(this.plan.seconds()),
                            index + 1,
                            isHold ? "hold" : "ramp",
                            latest.count(Figure.READY.name()),
                            latest.count(Measurements.PLANNED),
                            figures));
        }
    }
}
