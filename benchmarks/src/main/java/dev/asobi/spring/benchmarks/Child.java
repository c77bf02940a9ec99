package dev.asobi.spring.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that the driver started, and asks through {@link Commands}. */
final class Child implements AutoCloseable {

    private final Process process;

    private final BlockingQueue<String> replies = new ArrayBlockingQueue<>(1);

    Child(List<String> command) throws IOException {
        this.process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        Thread reader = new Thread(() -> this.process.inputReader().lines().forEach(this::read));
        reader.setDaemon(true);
        reader.start();
    }

    /** Starts a process that may use only one core. */
    static Child onCore(int core, List<String> command) throws IOException {
        return new Child(Stream.concat(Stream.of("taskset", "--cpu-list", String.valueOf(core)), command.stream())
                .toList());
    }

    /** Returns the command for a JVM with a 512 MB heap and the default collector. */
    static List<String> java(Class<?> main, Object... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms512m",
                "-Xmx512m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        return command;
    }

    private void read(String line) {
        if (line.startsWith(Commands.REPLY)) {
            this.replies.add(line.substring(Commands.REPLY.length()));
        } else {
            System.err.println(line);
        }
    }

    long ask(String command) throws IOException, InterruptedException {
        this.process.outputWriter().append(command).append('\n').flush();
        String reply = this.replies.poll(3, TimeUnit.MINUTES);
        if (reply == null) {
            throw new IOException("Process " + this.process.pid() + " did not answer " + command);
        }
        return Long.parseLong(reply);
    }

    /** Returns the user and system time of all its threads, the collector's and compiler's included. */
    Duration cpu() {
        return this.process.info().totalCpuDuration().orElseThrow();
    }

    ThreadTimes threadTimes() throws IOException {
        return ThreadTimes.of(this.process.pid());
    }

    @Override
    public void close() {
        this.process.destroyForcibly().onExit().join();
    }
}
