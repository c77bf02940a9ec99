package dev.asobi.spring.benchmarks.client;

import dev.asobi.spring.benchmarks.Commands;
import dev.asobi.spring.benchmarks.SendTimes;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.springframework.util.Assert;

/** Counts a client's frames and their delays, and answers the driver. */
final class Probe {

    private static final int BUCKET_MICROS = 20;

    private final LongAdder frames = new LongAdder();

    private final LongAdder routines = new LongAdder();

    private final LongAdder failedWalks = new LongAdder();

    /** Up to two seconds; the last bucket takes the rest. */
    private final AtomicIntegerArray delays = new AtomicIntegerArray(100_000);

    private final SendTimes sendTimes;

    private volatile boolean timing;

    Probe(SendTimes sendTimes) {
        this.sendTimes = sendTimes;
    }

    void count() {
        this.frames.increment();
    }

    void countRoutines(int change) {
        this.routines.add(change);
    }

    void countWalk(boolean arrived) {
        this.failedWalks.add(arrived ? 0 : 1);
    }

    boolean isTiming() {
        return this.timing;
    }

    static int botOf(String playerId) {
        return Integer.parseInt(playerId.substring(playerId.lastIndexOf('-') + 1));
    }

    void time(int bot, long sequence) {
        long bucket = this.sendTimes.nanosSince(bot, sequence) / 1000 / BUCKET_MICROS;
        this.delays.incrementAndGet((int) Math.min(bucket, this.delays.length() - 1));
    }

    void serve(LongSupplier acks, IntConsumer grow) {
        Commands.serve((command) -> switch (command) {
            case "frames" -> this.frames.sum();
            case "acks" -> acks.getAsLong();
            case "routines" -> this.routines.sum();
            case "failed walks" -> this.failedWalks.sum();
            case "compiling" -> ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
            case "threads" -> ManagementFactory.getThreadMXBean().getThreadCount();
            case "heap" -> {
                System.gc();
                yield ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter((pool) -> pool.getType() == java.lang.management.MemoryType.HEAP)
                        .mapToLong((pool) -> pool.getCollectionUsage().getUsed())
                        .sum();
            }
            case "time delays" -> {
                IntStream.range(0, this.delays.length()).forEach((bucket) -> this.delays.set(bucket, 0));
                this.timing = true;
                yield 0;
            }
            default -> {
                if (command.startsWith("grow ")) {
                    grow.accept(Integer.parseInt(command.substring("grow ".length())));
                    yield 0;
                }
                yield delayMicros(Double.parseDouble(command.substring("delay ".length())));
            }
        });
    }

    private long delayMicros(double quantile) {
        double remaining = quantile
                * IntStream.range(0, this.delays.length())
                        .mapToLong(this.delays::get)
                        .sum();
        Assert.state(remaining > 0, "No delay was timed");
        int bucket = 0;
        while (remaining > 0) {
            remaining -= this.delays.get(bucket++);
        }
        return (long) bucket * BUCKET_MICROS;
    }
}
