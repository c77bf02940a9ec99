package dev.asobi.spring.fleet;

/**
 * A bean that recognises the bots of other processes for {@link AsobiFleets#isBot}. It is called often and from
 * many threads, so it should answer from memory.
 */
@FunctionalInterface
public interface BotRecognizer {

    /** Returns whether a player is a bot. */
    boolean isBot(String playerId);
}
