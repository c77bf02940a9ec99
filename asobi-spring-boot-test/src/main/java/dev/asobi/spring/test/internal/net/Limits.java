package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Timers;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The stock rate limits. Every client is on loopback, so all share one address. */
public final class Limits {

    private final Map<Limit, SlidingWindow> windows = new LinkedHashMap<>();

    private final boolean enforced;

    private final ActivityLog activity;

    public Limits(boolean enforced, boolean perAddress, Timers timers, ActivityLog activity) {
        this.activity = activity;
        this.enforced = enforced;
        for (Limit limit : Limit.values()) {
            if (enforced && (perAddress || !limit.perAddress)) {
                this.windows.put(limit, new SlidingWindow(limit.calls, limit.seconds * 1000L, timers::now));
            }
        }
    }

    /** Counts a call against a limit that all callers share; {@code null} when that limit is off. */
    public SlidingWindow.@Nullable Verdict check(Limit limit) {
        SlidingWindow window = this.windows.get(limit);
        return (window != null) ? window.check("") : null;
    }

    /** Says whether a player and the server both have room for a call, and records a refusal for this reason if not. */
    public boolean admits(Limit perPlayer, String playerId, Limit perServer, String reason) {
        boolean admitted = admits(perPlayer, playerId) && admits(perServer, "");
        if (!admitted) {
            this.activity.refused(reason);
        }
        return admitted;
    }

    /** Counts a call under a key, which is a player's id, or empty for a limit that all share. */
    public boolean admits(Limit limit, String key) {
        SlidingWindow window = this.windows.get(limit);
        return window == null || window.check(key).admitted();
    }

    /** Says whether limits apply, including those that are not counted here. */
    public boolean areEnforced() {
        return this.enforced;
    }

    public void clear() {
        this.windows.values().forEach(SlidingWindow::clear);
    }

    /** Each limit's calls, its period in seconds, and whether it counts by address. */
    public enum Limit {
        REGISTER(3, 1, true),
        AUTH(5, 1, true),
        ERASE(3, 60, true),
        API(300, 1, true),
        CONNECT(60, 1, true),
        JOIN(10, 60, false),
        PLAYER_CROSSING(5, 1, false),
        SERVER_CROSSING(200, 1, false),
        PLAYER_RESYNC(2, 10, false),
        SERVER_RESYNC(20, 1, false);

        private final int calls;

        private final int seconds;

        private final boolean perAddress;

        Limit(int calls, int seconds, boolean perAddress) {
            this.calls = calls;
            this.seconds = seconds;
            this.perAddress = perAddress;
        }
    }
}
