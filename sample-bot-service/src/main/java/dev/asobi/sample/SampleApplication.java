package dev.asobi.sample;

import java.util.Random;
import java.util.random.RandomGenerator;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Wolves chase sheep, against the server at {@code asobi.url} or else an embedded one. */
@SpringBootApplication
public class SampleApplication {

    public static void main(String[] args) {
        SpringApplication.run(SampleApplication.class, args);
    }

    /** The bots' dice. A test in virtual time replaces them with seeded ones, so that its run repeats. */
    @Bean
    RandomGenerator random() {
        return new Random();
    }
}
