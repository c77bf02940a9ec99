package dev.asobi.spring.benchmarks;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** The CPU time and the wake-ups of a process's threads at one moment, as Linux counts it. */
record ThreadTimes(Map<Path, Reading> threads) {

    /** Linux keeps the first 15 characters of a name. */
    private static final Map<String, String> JOBS = Map.of(
            "asobi-socket",
            "sockets",
            "multiThreadIo",
            "sockets",
            "asobi-lane",
            "lanes",
            "asobi-watchdog",
            "watchdog",
            "asobi-timer",
            "timers",
            "asobi-routine",
            "routines",
            "ForkJoinPool",
            "virtual threads",
            "C1 Compiler",
            "compiler",
            "C2 Compiler",
            "compiler");

    static ThreadTimes of(long pid) throws IOException {
        Map<Path, Reading> threads = new HashMap<>();
        try (DirectoryStream<Path> tasks = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path task : tasks) {
                try {
                    long nanos = Long.parseLong(
                            Files.readString(task.resolve("schedstat")).split(" ")[0]);
                    threads.put(task, new Reading(jobOf(Files.readString(task.resolve("comm"))), nanos, waits(task)));
                } catch (NoSuchFileException ended) {
                    threads.remove(task);
                }
            }
        }
        return new ThreadTimes(threads);
    }

    /** A thread gives up its core by itself when it waits, so each such switch is followed by one wake-up. */
    private static long waits(Path task) throws IOException {
        String field = "voluntary_ctxt_switches:";
        return Files.readAllLines(task.resolve("status")).stream()
                .filter((line) -> line.startsWith(field))
                .mapToLong(
                        (line) -> Long.parseLong(line.substring(field.length()).strip()))
                .sum();
    }

    private static String jobOf(String thread) {
        return JOBS.keySet().stream()
                .filter(thread::startsWith)
                .findFirst()
                .map(JOBS::get)
                .orElse("the rest");
    }

    /** Returns the nanoseconds that each job has taken since an earlier reading. */
    Map<String, Long> since(ThreadTimes earlier) {
        Map<String, Long> jobs = new TreeMap<>();
        this.threads.forEach((task, now) -> jobs.merge(
                now.job(),
                now.nanos() - earlier.threads.getOrDefault(task, Reading.NONE).nanos(),
                Long::sum));
        return jobs;
    }

    long wakeUpsSince(ThreadTimes earlier) {
        return this.threads.entrySet().stream()
                .mapToLong((now) -> now.getValue().waits()
                        - earlier.threads
                                .getOrDefault(now.getKey(), Reading.NONE)
                                .waits())
                .sum();
    }

    record Reading(String job, long nanos, long waits) {

        static final Reading NONE = new Reading("", 0, 0);
    }
}
