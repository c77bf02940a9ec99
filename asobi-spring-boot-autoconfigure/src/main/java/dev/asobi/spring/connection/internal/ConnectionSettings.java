package dev.asobi.spring.connection.internal;

import dev.asobi.spring.support.internal.ratelimit.Backoff;
import java.net.URI;
import java.time.Duration;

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
        Backoff backoff,
        int maxAttempts,
        int framesPerSecond,
        int maxFrameSize) {}
