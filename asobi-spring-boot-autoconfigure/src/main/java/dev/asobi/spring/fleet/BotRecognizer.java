package dev.asobi.spring.fleet;

/** A bean that tells {@link AsobiFleets#isBot} of the bots that other processes run. Many threads call it, and often. */
@FunctionalInterface
public interface BotRecognizer {

    /** Returns whether a player is a bot. */
    boolean isBot(String playerId);
}
