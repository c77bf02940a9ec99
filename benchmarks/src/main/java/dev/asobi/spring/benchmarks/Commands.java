package dev.asobi.spring.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;

/** How a child process takes the driver's commands: a line in, and a marked line out, which tells it from logging. */
public final class Commands {

    static final String REPLY = "= ";

    private Commands() {}

    /** Answers commands until the driver goes, then ends the process. */
    public static void serve(Function<String, Object> answers) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            in.lines().forEach((command) -> System.out.println(REPLY + answers.apply(command)));
        } catch (IOException | RuntimeException ex) {
            ex.printStackTrace();
        }
        Runtime.getRuntime().halt(0);
    }
}
