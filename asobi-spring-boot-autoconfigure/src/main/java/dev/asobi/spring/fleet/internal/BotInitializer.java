package dev.asobi.spring.fleet.internal;

/** Gives a bot its listeners and schedules before it first connects. */
@FunctionalInterface
public interface BotInitializer {

    /** Initializes a bot, and returns what to run on its lane when it is retired. */
    Runnable initialize(Bot bot);
}
