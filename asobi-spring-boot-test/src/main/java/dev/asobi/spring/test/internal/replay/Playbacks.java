package dev.asobi.spring.test.internal.replay;

import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.rest.Account;
import dev.asobi.spring.test.internal.rest.Accounts;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The players whose sockets hear a tape. */
public final class Playbacks {

    private final Map<String, Playback> byPlayer = new LinkedHashMap<>();

    private final Accounts accounts;
    private final Sessions sessions;
    private final Timers timers;

    public Playbacks(Accounts accounts, Sessions sessions, Timers timers) {
        this.accounts = accounts;
        this.sessions = sessions;
        this.timers = timers;
    }

    /** Starts a tape for a player, and cuts any socket on which it hears the game. */
    public Playback start(TapeFile tape, String player) {
        Playback playback = new Playback(this.timers, tape, player);
        Playback earlier = this.byPlayer.put(player, playback);
        if (earlier != null) {
            earlier.stop();
        }
        for (Account account : this.accounts.all()) {
            if (playback.isFor(account)) {
                List.copyOf(this.sessions.of(account.id)).forEach((session) -> session.link.cut());
            }
        }
        playback.advance();
        return playback;
    }

    @Nullable
    public Playback of(String playerId) {
        Account account = this.accounts.get(playerId);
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
