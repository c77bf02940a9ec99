package dev.asobi.spring.benchmarks;

import dev.asobi.spring.benchmarks.client.FloorClient;
import dev.asobi.spring.benchmarks.client.StarterClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The clients that are compared. */
enum Contender {

    /** Bare Netty, which receives and discards. */
    FLOOR,

    /** Node with {@code ws}, {@code JSON.parse} and a map for each zone. */
    BASELINE,

    /** The whole starter. */
    STARTER;

    Child start(long port, Load load, Path sendTimes) throws IOException {
        return switch (this) {
            case FLOOR -> Child.java(FloorClient.class, port, load.bots(), sendTimes);
            case BASELINE ->
                new Child(List.of("node", "baseline/baseline.js", String.valueOf(port), String.valueOf(load.bots())));
            case STARTER -> Child.java(StarterClient.class, port, load.bots(), sendTimes, load.habit());
        };
    }
}
