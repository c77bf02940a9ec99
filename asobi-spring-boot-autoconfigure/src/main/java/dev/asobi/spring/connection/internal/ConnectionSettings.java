package dev.asobi.spring.connection.internal;

import java.net.URI;
import java.time.Duration;
import org.springframework.util.backoff.BackOffExecution;
import org.springframework.util.backoff.ExponentialBackOff;

/**
 * How sockets behave.
 *
 * @param maxAttempts failed attempts in a row after which a client gives up
 * @param framesPerSecond zero for no limit
 */
public record ConnectionSettings(
        URI uri,
        boolean binary,
        Duration heartbeatInterval,
        Duration heartbeatTimeout,
        Duration requestTimeout,
        Duration initialDelay,
        Duration maxDelay,
        int maxAttempts,
        int framesPerSecond,
        int maxFrameSize) {

    /** Returns delays that double up to the maximum, each moved by up to half so that a fleet spreads out. */
    BackOffExecution backOff() {
        ExponentialBackOff backOff = new ExponentialBackOff(Math.max(1, this.initialDelay.toMillis()), 2);
        backOff.setMaxInterval(Math.max(1, this.maxDelay.toMillis()));
        backOff.setJitter(this.initialDelay.toMillis() / 2);
        return backOff.start();
    }
}
