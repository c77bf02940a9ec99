package com.example.bots.probe;

import dev.asobi.spring.fleet.AsobiFleet;
import java.time.Duration;
import java.util.List;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Prints what the check reads. The application would run without this package. */
@Component
class Probe {

    private final AsobiFleet fleet;

    private final Quests quests;

    private volatile Thread main;

    Probe(@Qualifier("wanderers") AsobiFleet fleet, Quests quests) {
        this.fleet = fleet;
        this.quests = quests;
    }

    static void report(String fact) {
        System.out.println("PROBE " + fact);
    }

    @EventListener
    void ready(ApplicationReadyEvent event) {
        SpringApplication.getShutdownHandlers().add(() -> report("threads left " + threadsLeft()));
        report("application " + event.getSpringApplication().getWebApplicationType());
        report("aot " + AotDetector.useGeneratedArtifacts());
        this.fleet.awaitReady(Duration.ofMinutes(1));
        report("claimed " + this.quests.claim("daily"));
        this.main = Thread.currentThread();
    }

    boolean mainHasReturned() {
        return this.main != null && !this.main.isAlive();
    }

    private static List<String> threadsLeft() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter((thread) -> thread.getName().startsWith("asobi") && lingers(thread))
                .map(Thread::getName)
                .toList();
    }

    private static boolean lingers(Thread thread) {
        try {
            thread.join(5000);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
        return thread.isAlive();
    }
}
