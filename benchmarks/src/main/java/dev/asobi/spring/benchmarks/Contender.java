package dev.asobi.spring.benchmarks;

import dev.asobi.spring.benchmarks.client.FloorClient;
import dev.asobi.spring.benchmarks.client.StarterClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The clients that are compared. */
enum Contender {

    /** Bare Netty, which receives and discards. */
    FLOOR,

    /** Node with {@code ws}, {@code JSON.parse} and a map for each zone. */
    BASELINE,

    /** The whole starter. */
    STARTER;

    List<String> command(long port, Load load, Path sendTimes) {
        String kind = (load.kind() == Load.Kind.MATCH) ? "match" : "world";
        Object inputs = (load.habit() == Load.Habit.GUARDS) ? load.habit() : load.habit().inputsPerSecond;
        return switch (this) {
            case FLOOR -> Child.java(FloorClient.class, port, load.bots(), sendTimes, kind, inputs);
            case BASELINE ->
                Stream.of("node", "baseline/baseline.js", port, load.bots(), sendTimes, kind, inputs)
                        .map(String::valueOf)
                        .toList();
            case STARTER -> Child.java(StarterClient.class, port, load.bots(), sendTimes, kind, load.habit());
        };
    }
}
