package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.BotRecognizer;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;

/** Knows the player ids of this process's bots, including those that have been retired. */
final class KnownBots {

    /** No player's id can begin with this, since those are UUIDs. */
    private static final String LUA_BOT = "bot_";

    private final Set<String> ids = ConcurrentHashMap.newKeySet();

    private final Queue<DefaultAsobiClient> unidentified = new ConcurrentLinkedQueue<>();

    private final Supplier<List<BotRecognizer>> recognizers;

    KnownBots(Supplier<List<BotRecognizer>> recognizers) {
        this.recognizers = recognizers;
    }

    void add(DefaultAsobiClient bot) {
        this.unidentified.add(bot);
    }

    boolean isBot(String playerId) {
        return isLocal(playerId)
                || playerId.startsWith(LUA_BOT)
                || this.recognizers.get().stream().anyMatch((recognizer) -> recognizer.isBot(playerId));
    }

    boolean isLocal(String playerId) {
        if (!this.ids.contains(playerId)) {
            identify();
        }
        return this.ids.contains(playerId);
    }

    /** Notes the ids of the bots that have signed in since the last call, and lets go of their clients. */
    void identify() {
        this.unidentified.removeIf((bot) -> {
            String id = bot.knownPlayerId();
            if (id != null) {
                this.ids.add(id);
            }
            return id != null || bot.isClosed();
        });
    }
}
