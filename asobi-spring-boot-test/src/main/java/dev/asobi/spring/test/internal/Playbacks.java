package dev.asobi.spring.test.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The players whose sockets hear a tape. */
public final class Playbacks {

    private final Map<String, Playback> byPlayer = new LinkedHashMap<>();

    private final Backend backend;

    Playbacks(Backend backend) {
        this.backend = backend;
    }

    /** Starts a tape for a player, and cuts any socket on which it hears the game. */
    public Playback start(TapeFile tape, String player) {
        Playback playback = new Playback(this.backend.timers(), tape, player);
        Playback earlier = this.byPlayer.put(player, playback);
        if (earlier != null) {
            earlier.stop();
        }
        for (Account account : this.backend.accounts().all()) {
            if (playback.isFor(account)) {
                List.copyOf(this.backend.sessions().of(account.id)).forEach(Session::cut);
            }
        }
        playback.advance();
        return playback;
    }

    @Nullable
    Playback of(String playerId) {
        Account account = this.backend.accounts().get(playerId);
        return this.byPlayer.values().stream()
                .filter((playback) -> account != null && playback.isFor(account))
                .findFirst()
                .orElse(null);
    }

    public void clear() {
        this.byPlayer.values().forEach(Playback::stop);
        this.byPlayer.clear();
    }
}
