package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.game.Game;
import java.time.Duration;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What a server was built with. */
public record Settings(
        int port,
        boolean limits,
        boolean addressLimits,
        @Nullable String opsSecret,
        boolean binaryWire,
        boolean guestSignIn,
        Duration accessTokenLifetime,
        Game game,
        RandomGenerator random,
        Duration idleTimeout,
        int historySize) {

    @Override
    public String toString() {
        return "Settings[port=" + this.port + "]";
    }
}
