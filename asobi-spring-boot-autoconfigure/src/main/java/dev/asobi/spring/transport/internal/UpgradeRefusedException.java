package dev.asobi.spring.transport.internal;

import java.io.IOException;
import java.time.Duration;

/** The server answered the WebSocket upgrade with an ordinary HTTP response. */
public final class UpgradeRefusedException extends IOException {

    private final int status;

    private final transient Duration retryAfter;

    UpgradeRefusedException(int status, Duration retryAfter) {
        super("the WebSocket upgrade was answered with HTTP " + status);
        this.status = status;
        this.retryAfter = retryAfter;
    }

    public int status() {
        return this.status;
    }

    public Duration retryAfter() {
        return this.retryAfter;
    }
}
