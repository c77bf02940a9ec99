package dev.asobi.spring.benchmarks;

import dev.asobi.spring.benchmarks.Load.Habit;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.springframework.util.Assert;

/**
 * The driver. Each repeat runs its contenders back to back, so that a ratio compares like conditions.
 *
 * <p>The system property {@code repeats} sets how often the scenarios run, {@code contenders} chooses among the clients,
 * {@code settling} limits the seconds of waiting for the compiler, {@code windows} measures a flooded client several times,
 * and {@code guards} is the size at which the search for
 * the capacity starts.
 *
 * <p>A Java client has a heap of 512 MB and the default collector. The clients are:
 *
 * <ul>
 *   <li>The floor is bare Netty, which decodes each WebSocket frame and discards it. The input that it sends is
 *       ready-made text.
 *   <li>The baseline is Node with {@code ws}, {@code JSON.parse} and a map for each zone, as the JavaScript SDK
 *       works. It calls no listener.
 *   <li>The starter is a Spring Boot application with a fleet and with meters on. Its listener calls
 *       {@code nearest()} on every tick, or looks through the players of a match.
 * </ul>
 *
 * <p>A world's frame moves 40 entities in one of the nine zones that the bot hears. Bots join while the frames
 * flow, so they start from different snapshots. The source first floods a client to warm it up. The client then
 * runs at the steady rate until its compiler goes quiet, or a minute has passed. CPU is the process's user and
 * system time over the next 5 seconds, with the collector and the compiler included. A run fails unless the
 * client handled every frame sent in that time. A reported ratio is the median of the runs' ratios. The scenarios
 * are:
 *
 * <ul>
 *   <li>{@code guards}: 500 of the README's guards patrol, 25 to a world. Their input moves them, and each world
 *       broadcasts the moves every 150 ms, with an ack for each guard that moved. No intruder comes. The starter
 *       runs the routine and no listener, and the baseline walks and looks in the same way from timers. One patrol
 *       takes the place of the flood. A run fails unless 90% of the steps were sent, 98% of the frames handled,
 *       and no walk gave up.
 *   <li>{@code mapped}: those guards with no map, and then with one that has a wall with doors across their patrol.
 *   <li>{@code capacity}: how many of those guards one core carries, as {@link Capacity} describes.
 *   <li>{@code shared}: 500 bots hear one world.
 *   <li>{@code young}: the same, 20 seconds after the client's process starts, with no flood.
 *   <li>{@code playing}: those bots each also send 10 inputs a second. A run fails unless 95% of the inputs were
 *       sent and 80% acknowledged.
 *   <li>{@code match}: 500 bots play in matches of 10, and each match has one shared state.
 *   <li>{@code unshared}: 500 bots each have their own world.
 *   <li>{@code scale}: 100 bots hear one world, and then 1,000 do.
 *   <li>{@code crowd}: 10,000 bots each have their own world, hear one small frame a second and send one input.
 *       Heap is read after a full collection, less that of 100 bots. The kernel's socket buffers are not counted.
 *   <li>{@code routines}: 10,000 bots each have a routine that sleeps for 10 seconds at a time. Their heap is
 *       compared with that of bots with no routine. It is skipped before Java 21.
 *   <li>{@code delay}: the time from just before the source writes a frame to the start of the listener, at half
 *       the greatest load. That load is the best second of a flood, in which the source competes for the same
 *       cores.
 *   <li>{@code micro}: JMH times the steps of one frame.
 * </ul>
 */
public final class Benchmarks {

    /** How long a guard takes to walk there and back, after which all its code has run. */
    static final Duration PATROL = Duration.ofSeconds(10);

    private static final List<Contender> EVERY = List.of(Contender.values());

    private static final List<Contender> NO_FLOOR = List.of(Contender.BASELINE, Contender.STARTER);

    private static final List<Contender> CHOSEN = Stream.of(
                    System.getProperty("contenders", "floor,baseline,starter").split(","))
            .map((name) -> Contender.valueOf(name.toUpperCase(Locale.ROOT)))
            .toList();

    private static final List<String> ALL = List.of(
            "guards",
            "mapped",
            "capacity",
            "shared",
            "young",
            "playing",
            "match",
            "unshared",
            "scale",
            "crowd",
            "routines",
            "delay",
            "micro");

    private static final Load SHARED = Load.inWorlds(500, 1, 40, 10, Habit.NONE);

    private static final Load UNSHARED = Load.inWorlds(500, 500, 40, 10, Habit.NONE);

    private static final Load PLAYING = Load.inWorlds(500, 1, 40, 10, Habit.PLAYS);

    private static final Load MATCH = Load.inMatches(500, 10, 10);

    private static final Duration YOUNG = Duration.ofSeconds(20);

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
            case "guards" -> compare(name, EVERY, (contender) -> guards(name, contender, Habit.GUARDS));
            case "mapped" -> {
                double without = guards("mapped, no map", Contender.STARTER, Habit.GUARDS);
                double with = guards(name, Contender.STARTER, Habit.GUARDS_WITH_MAP);
                this.figures.add("mapped: with / without", with / without);
            }
            case "capacity" ->
                compare(
                        name,
                        NO_FLOOR,
                        (contender) -> this.figures.add("capacity: " + contender + ", guards", Capacity.of(contender)));
            case "shared" -> compare(name, EVERY, (contender) -> cpu(name, contender, SHARED));
            case "young" -> compare(name, NO_FLOOR, this::young);
            case "playing" -> compare(name, EVERY, (contender) -> cpu(name, contender, PLAYING));
            case "match" -> compare(name, EVERY, (contender) -> cpu(name, contender, MATCH));
            case "unshared" -> compare(name, NO_FLOOR, (contender) -> cpu(name, contender, UNSHARED));
            case "scale" -> {
                double few = cpu("scale, 100 bots", Contender.STARTER, Load.inWorlds(100, 1, 40, 10, Habit.NONE));
                double many = cpu("scale, 1,000 bots", Contender.STARTER, Load.inWorlds(1000, 1, 40, 10, Habit.NONE));
                this.figures.add("scale: 1,000 / 100", many / few);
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

    /** Runs the chosen contenders in turn, and notes the starter's ratio to each of the others. */
    private void compare(String name, List<Contender> contenders, Measure measure)
            throws IOException, InterruptedException {
        Map<Contender, Double> results = new EnumMap<>(Contender.class);
        for (Contender contender : contenders) {
            if (CHOSEN.contains(contender)) {
                results.put(contender, measure.of(contender));
            }
        }
        Double starter = results.remove(Contender.STARTER);
        if (starter != null) {
            results.forEach((other, result) -> this.figures.add(name + ": STARTER / " + other, starter / result));
        }
    }

    private double guards(String name, Contender contender, Habit habit) throws IOException, InterruptedException {
        try (Trial trial = new Trial(contender, Load.ofGuards(500, habit))) {
            trial.awaitBots();
            Thread.sleep(PATROL.toMillis());
            trial.awaitCompiler();
            Trial.Window window = trial.measureWalking();
            this.figures.add(name + ": " + contender + ", inputs a second", window.perSecond());
            return note(name, contender, "an input", window);
        }
    }

    private double young(Contender contender) throws IOException, InterruptedException {
        try (Trial trial = new Trial(contender, SHARED)) {
            trial.awaitBots();
            trial.awaitAge(YOUNG);
            return note("young", contender, "a frame", trial.measure(SHARED.rate()));
        }
    }

    private double cpu(String name, Contender contender, Load load) throws IOException, InterruptedException {
        try (Trial trial = new Trial(contender, load)) {
            trial.awaitBots();
            trial.flood();
            trial.settle(load.rate());
            double[] windows = new double[Integer.getInteger("windows", 1)];
            for (int window = 0; window < windows.length; window++) {
                windows[window] = note(name, contender, "a frame", trial.measure(load.rate()));
            }
            Arrays.sort(windows);
            return windows[windows.length / 2];
        }
    }

    private double note(String name, Contender contender, String unit, Trial.Window window) {
        double cpu = this.figures.add(name + ": " + contender + ", CPU microseconds " + unit, window.cpuMicros());
        if (contender == Contender.STARTER) {
            window.byJob().forEach((job, micros) -> this.figures.add(name + ": of which " + job, micros));
        }
        this.figures.add(name + ": " + contender + ", wake-ups a second", window.wakeUpsPerSecond());
        return cpu;
    }

    private void crowd() throws IOException, InterruptedException {
        Footprint few = footprint(100);
        Footprint many = footprint(10_000);
        this.figures.add("crowd: heap for each further bot, KB", (many.heap() - few.heap()) / 1024.0 / 9900);
        this.figures.add("crowd: threads with 10,000 less threads with 100", (double) (many.threads() - few.threads()));
    }

    /** Each bot has a world of its own, so that sharing saves nothing. */
    private Footprint footprint(int bots) throws IOException, InterruptedException {
        String name = "crowd, " + bots + " bots: ";
        try (Trial trial = new Trial(Contender.STARTER, Load.inWorlds(bots, bots, 1, 1, Habit.WALKS))) {
            trial.awaitBots();
            trial.settle(1);

            this.figures.add(
                    name + "CPU microseconds a frame, input and ack",
                    trial.measure(1).cpuMicros());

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
                (idleHeap(bots, Habit.SLEEPS) - without) / 1024.0 / bots);
    }

    /** The world still ticks now and then, since a client asks about one that is silent. */
    private long idleHeap(int bots, Habit habit) throws IOException, InterruptedException {
        try (Trial trial = new Trial(Contender.STARTER, Load.inWorlds(bots, 1, 1, 0.25, habit))) {
            trial.awaitBots();
            long heap = trial.leastHeap();
            long asleep = trial.client().ask("routines");
            Assert.state(asleep == ((habit == Habit.SLEEPS) ? bots : 0), asleep + " routines are running");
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
            this.figures.add(name + "frames a second", trial.measure(rate).perSecond());
            this.figures.add(name + "p50 ms", trial.client().ask("delay 0.5") / 1e3);
            this.figures.add(name + "p99 ms", trial.client().ask("delay 0.99") / 1e3);
            return rate;
        }
    }

    private interface Measure {

        double of(Contender contender) throws IOException, InterruptedException;
    }

    private record Footprint(long threads, long heap) {}
}
