package dev.asobi.spring.benchmarks;

import dev.asobi.spring.benchmarks.source.FrameSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One fresh client process against one fresh source. */
final class Trial implements AutoCloseable {

    private static final int WARM_UP_FRAMES = 300_000;

    private static final int MIN_FLOOD_SECONDS = 2;

    private static final Duration SETTLING_ROUND = Duration.ofSeconds(2);

    private static final int MAX_SETTLING_ROUNDS = Integer.getInteger("settling", 60) / 2;

    private static final Duration WINDOW = Duration.ofSeconds(5);

    private static final Duration MAX_JOIN = Duration.ofMinutes(10);

    private final Load load;

    private final Path sendTimes;

    private final Child source;

    private final Child client;

    private final Instant started;

    private int bots;

    Trial(Contender contender, Load load) throws IOException, InterruptedException {
        this(contender, load, false);
    }

    /** If they are pinned, the source and the client have one core each. */
    Trial(Contender contender, Load load, boolean pinned) throws IOException, InterruptedException {
        this.load = load;
        this.bots = load.bots();
        this.sendTimes = Files.createTempFile("asobi-send-times", null);
        List<String> source =
                Child.java(FrameSource.class, load.places(), load.entities(), this.sendTimes, load.kind());
        this.source = pinned ? Child.onCore(0, source) : new Child(source);
        // Frames flow while the bots arrive, so each starts from a different keyframe.
        this.source.ask("rate " + load.rate());
        List<String> client = contender.command(this.source.ask("port"), load, this.sendTimes);
        this.started = Instant.now();
        this.client = pinned ? Child.onCore(1, client) : new Child(client);
    }

    void growTo(int bots) throws IOException, InterruptedException {
        this.bots = bots;
        this.client.ask("grow " + bots);
        awaitBots();
    }

    /** Lets the steady rate flow until the client's process has a given age, which it must not have passed. */
    void awaitAge(Duration age) throws IOException, InterruptedException {
        Duration left = Duration.between(Instant.now(), this.started.plus(age));
        if (left.isNegative()) {
            throw new IOException("The bots took longer than " + age.toSeconds() + " s to join");
        }
        Thread.sleep(left.toMillis());
    }

    void awaitBots() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(MAX_JOIN);
        while (this.source.ask("joined") < this.bots) {
            this.client.ask("frames");
            if (Instant.now().isAfter(deadline)) {
                throw new IOException("Only " + this.source.ask("joined") + " bots joined");
            }
            Thread.sleep(200);
        }
    }

    /** Sends as fast as the client reads, so that its code gets compiled, and returns its best second's frames. */
    double flood() throws IOException, InterruptedException {
        this.source.ask("flood");
        double best = 0;
        long enough = this.client.ask("frames") + WARM_UP_FRAMES;
        for (long second = 0;
                second < MIN_FLOOD_SECONDS || (second < 60 && this.client.ask("frames") < enough);
                second++) {
            long start = System.nanoTime();
            long before = this.client.ask("frames");
            Thread.sleep(1000);
            best = Math.max(best, (this.client.ask("frames") - before) * 1e9 / (System.nanoTime() - start));
        }
        return best;
    }

    /** Lets any backlog clear, then sends at a steady rate until the client's compiler has gone quiet. */
    void settle(double rate) throws IOException, InterruptedException {
        drain();
        this.source.ask("rate " + rate);
        awaitCompiler();
    }

    /** Waits for a round in which the client's compiler works for less than 2% of the time. */
    void awaitCompiler() throws IOException, InterruptedException {
        for (int round = 0; round < MAX_SETTLING_ROUNDS; round++) {
            long before = this.client.ask("compiling");
            Thread.sleep(SETTLING_ROUND.toMillis());
            if (this.client.ask("compiling") - before < SETTLING_ROUND.toMillis() / 50) {
                return;
            }
        }
    }

    /** Lets the joins pass, and returns the least of three readings, which leaves out frames that are being handled. */
    long leastHeap() throws IOException, InterruptedException {
        Thread.sleep(20_000);
        long least = Long.MAX_VALUE;
        for (int reading = 0; reading < 3; reading++) {
            Thread.sleep(1000);
            least = Math.min(least, this.client.ask("heap"));
        }
        return least;
    }

    private long drain() throws IOException, InterruptedException {
        this.source.ask("rate 0");
        long before;
        long frames = this.client.ask("frames");
        do {
            Thread.sleep(300);
            before = frames;
            frames = this.client.ask("frames");
        } while (frames != before);
        return frames;
    }

    /** Measures a window at a steady rate, and fails unless the client handled every frame that was sent in it. */
    Window measure(double rate) throws IOException, InterruptedException {
        long heardBefore = drain();
        long sentBefore = this.source.ask("sent");
        long joins = this.source.ask("joins");
        long inputsBefore = this.source.ask("inputs");
        long acksBefore = this.client.ask("acks");
        ThreadTimes threadsBefore = this.client.threadTimes();
        Duration cpuBefore = this.client.cpu();
        this.source.ask("rate " + rate);
        Thread.sleep(WINDOW.toMillis());
        this.source.ask("rate 0");
        long sent = this.source.ask("sent") - sentBefore;
        long heard = this.client.ask("frames") - heardBefore;
        for (int tries = 0; heard < sent && tries < 200; tries++) {
            Thread.sleep(50);
            heard = this.client.ask("frames") - heardBefore;
        }
        Duration cpu = this.client.cpu().minus(cpuBefore);
        ThreadTimes threads = this.client.threadTimes();
        checkPlay(this.source.ask("inputs") - inputsBefore, this.client.ask("acks") - acksBefore);
        if (heard != sent || this.source.ask("joins") != joins || this.source.ask("joined") != this.bots) {
            throw new IOException("The client handled %d of %d frames, after %d joins"
                    .formatted(heard, sent, this.source.ask("joins")));
        }
        return Window.of(sent, cpu, threadsBefore, threads);
    }

    /** Measures a window for each input. The frames do not stop at its edges, since a walk depends on them. */
    Window measureWalking() throws IOException, InterruptedException {
        long sentBefore = this.source.ask("sent");
        long heardBefore = this.client.ask("frames");
        long acksBefore = this.client.ask("acks");
        long failedBefore = this.client.ask("failed walks");
        ThreadTimes threadsBefore = this.client.threadTimes();
        long inputsBefore = this.source.ask("inputs");
        Duration cpuBefore = this.client.cpu();
        Thread.sleep(WINDOW.toMillis());
        Duration cpu = this.client.cpu().minus(cpuBefore);
        long inputs = this.source.ask("inputs") - inputsBefore;
        ThreadTimes threads = this.client.threadTimes();
        long sent = this.source.ask("sent") - sentBefore;
        long heard = this.client.ask("frames") - heardBefore;
        checkPlay(inputs, this.client.ask("acks") - acksBefore);
        if (heard < 0.98 * sent || this.source.ask("joins") != this.bots) {
            throw new IOException("The client handled %d of %d frames, after %d joins"
                    .formatted(heard, sent, this.source.ask("joins")));
        }
        long failed = this.client.ask("failed walks") - failedBefore;
        if (failed > 0) {
            throw new IOException(failed + " walks gave up");
        }
        return Window.of(inputs, cpu, threadsBefore, threads);
    }

    /** One ack covers the inputs since the last broadcast, the window's edges cut a round, and a guard pauses to turn. */
    private void checkPlay(long inputs, long acks) throws IOException {
        long due = WINDOW.toSeconds() * this.bots * this.load.habit().inputsPerSecond;
        boolean walks = this.load.kind() == Load.Kind.PATROL;
        if (inputs < (walks ? 0.9 : 0.95) * due || acks < (walks ? 0.6 : 0.8) * due) {
            throw new IOException(
                    "Of %d inputs that were due, the client sent %d and counted %d acks".formatted(due, inputs, acks));
        }
    }

    Child client() {
        return this.client;
    }

    Child source() {
        return this.source;
    }

    @Override
    public void close() throws IOException {
        this.client.close();
        this.source.close();
        Files.delete(this.sendTimes);
    }

    /** The CPU's microseconds for each frame or input, and how many of those there were a second. */
    record Window(double cpuMicros, Map<String, Double> byJob, double perSecond, double wakeUpsPerSecond) {

        static Window of(long count, Duration cpu, ThreadTimes before, ThreadTimes after) {
            Map<String, Double> jobs = new TreeMap<>();
            after.since(before).forEach((job, nanos) -> jobs.put(job, nanos / 1e3 / count));
            double seconds = WINDOW.toSeconds();
            return new Window(cpu.toNanos() / 1e3 / count, jobs, count / seconds, after.wakeUpsSince(before) / seconds);
        }
    }
}
