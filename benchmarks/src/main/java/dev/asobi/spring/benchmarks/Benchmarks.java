package dev.asobi.spring.benchmarks;

import dev.asobi.spring.benchmarks.Load.Habit;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.springframework.util.Assert;

/** The driver. Each repeat runs its contenders back to back, so that a ratio compares like conditions. */
public final class Benchmarks {

    private static final List<String> ALL =
            List.of("shared", "unshared", "scale", "crowd", "routines", "delay", "micro");

    private static final Load SHARED = new Load(500, 1, 40, 10, Habit.NONE);

    private static final Load UNSHARED = new Load(500, 500, 40, 10, Habit.NONE);

    private final Figures figures = new Figures();

    private Benchmarks() {}

    public static void main(String[] arguments) throws Exception {
        List<String> chosen = (arguments.length == 0) ? ALL : List.of(arguments);
        Assert.isTrue(ALL.containsAll(chosen), "Choose among " + ALL);
        Benchmarks benchmarks = new Benchmarks();
        for (int repeat = Integer.getInteger("repeats", 3); repeat > 0; repeat--) {
            for (String name : chosen) {
                benchmarks.run(name);
            }
        }
        if (chosen.contains("micro")) {
            new Runner(new OptionsBuilder().shouldFailOnError(true).build()).run();
        }
        System.out.printf(
                "%nJava %s, %d processors%n%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors());
        benchmarks.figures.print();
    }

    private void run(String name) throws IOException, InterruptedException {
        switch (name) {
            case "shared" -> {
                double floor = cpu(name, Contender.FLOOR, SHARED);
                double starter = cpu(name, Contender.STARTER, SHARED);
                double baseline = cpu(name, Contender.BASELINE, SHARED);
                this.figures.add("shared: starter / baseline", starter / baseline, 0.5);
                this.figures.add("shared: starter / floor", starter / floor, 1.5);
            }
            case "unshared" -> {
                double starter = cpu(name, Contender.STARTER, UNSHARED);
                this.figures.add(
                        "unshared: starter / baseline", starter / cpu(name, Contender.BASELINE, UNSHARED), 1.25);
            }
            case "scale" -> {
                double few = cpu("scale, 100 bots", Contender.STARTER, new Load(100, 1, 40, 10, Habit.NONE));
                double many = cpu("scale, 1,000 bots", Contender.STARTER, new Load(1000, 1, 40, 10, Habit.NONE));
                this.figures.add("scale: 1,000 / 100", many / few, 1.2);
            }
            case "crowd" -> crowd();
            case "routines" -> routines();
            case "delay" -> delay(Contender.FLOOR, delay(Contender.STARTER, 0));
            default -> {}
        }
        if (!name.equals("micro")) {
            this.figures.add(
                    "load average of the machine",
                    ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        }
    }

    private double cpu(String name, Contender contender, Load load) throws IOException, InterruptedException {
        try (Trial trial = new Trial(contender, load)) {
            trial.awaitBots();
            trial.flood();
            trial.settle(load.rate());
            return this.figures.add(
                    name + ": " + contender + ", CPU microseconds a frame",
                    trial.measure(load.rate()).cpuMicrosPerFrame());
        }
    }

    private void crowd() throws IOException, InterruptedException {
        Footprint few = footprint(100);
        Footprint many = footprint(10_000);
        this.figures.add("crowd: heap for each further bot, KB", (many.heap() - few.heap()) / 1024.0 / 9900, 24);
        this.figures.add(
                "crowd: threads with 10,000 less threads with 100", (double) (many.threads() - few.threads()), 0);
    }

    /** Each bot has a world of its own, so that sharing saves nothing. */
    private Footprint footprint(int bots) throws IOException, InterruptedException {
        String name = "crowd, " + bots + " bots: ";
        try (Trial trial = new Trial(Contender.STARTER, new Load(bots, bots, 1, 1, Habit.WALKS))) {
            trial.awaitBots();
            trial.settle(1);
            long inputs = trial.source().ask("inputs");
            long start = System.nanoTime();
            this.figures.add(
                    name + "CPU microseconds a frame, input and ack",
                    trial.measure(1).cpuMicrosPerFrame());
            this.figures.add(
                    name + "inputs a second",
                    (trial.source().ask("inputs") - inputs) * 1e9 / (System.nanoTime() - start));
            Footprint footprint =
                    new Footprint(trial.client().ask("threads"), trial.client().ask("heap"));
            this.figures.add(name + "threads", (double) footprint.threads());
            this.figures.add(name + "heap, MB", footprint.heap() / 1024.0 / 1024);
            return footprint;
        }
    }

    private void routines() throws IOException, InterruptedException {
        if (Runtime.version().feature() < 21) {
            System.err.println("Skipping routines, which needs Java 21 or later: set JAVA_HOME");
            return;
        }
        int bots = 10_000;
        long without = idleHeap(bots, Habit.NONE);
        this.figures.add(
                "routines: heap for each sleeping routine, KB",
                (idleHeap(bots, Habit.SLEEPS) - without) / 1024.0 / bots,
                4);
    }

    private long idleHeap(int bots, Habit habit) throws IOException, InterruptedException {
        try (Trial trial = new Trial(Contender.STARTER, new Load(bots, 1, 1, 0.1, habit))) {
            trial.awaitBots();
            trial.settle(0);
            long asleep = trial.client().ask("routines");
            Assert.state(asleep == ((habit == Habit.SLEEPS) ? bots : 0), asleep + " routines are running");
            long heap = trial.client().ask("heap");
            this.figures.add("routines, habit " + habit + ": heap, MB", heap / 1024.0 / 1024);
            return heap;
        }
    }

    /** Measures at the given rate for each bot, or if that is 0 at half the greatest, and returns the rate. */
    private double delay(Contender contender, double given) throws IOException, InterruptedException {
        String name = "delay: " + contender + ", ";
        try (Trial trial = new Trial(contender, SHARED)) {
            trial.awaitBots();
            trial.flood();
            double greatest = this.figures.add(name + "greatest frames a second", trial.flood());
            double rate = (given > 0) ? given : greatest / 2 / SHARED.bots();
            trial.settle(rate);
            trial.client().ask("time delays");
            this.figures.add(name + "frames a second", trial.measure(rate).framesPerSecond());
            this.figures.add(name + "p50 ms", trial.client().ask("delay 0.5") / 1e3);
            double p99 = trial.client().ask("delay 0.99") / 1e3;
            if (contender == Contender.STARTER) {
                this.figures.add(name + "p99 ms", p99, 10);
            } else {
                this.figures.add(name + "p99 ms", p99);
            }
            return rate;
        }
    }

    private record Footprint(long threads, long heap) {}
}
