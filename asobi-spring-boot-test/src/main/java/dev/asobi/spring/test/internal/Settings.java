package dev.asobi.spring.test.internal;

import java.time.Duration;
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
        @Nullable Duration matchDuration,
        Duration idleTimeout,
        int historySize) {

    @Override
    public String toString() {
        return "Settings[port=" + this.port + "]";
    }
}
