package dev.asobi.spring.connection.internal;

import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.springframework.web.socket.client.WebSocketClient;

/**
 * What all of an application's connections share.
 *
 * @param blocking where sockets are opened, since looking up a host blocks
 */
public record ConnectionContext(
        ConnectionSettings settings,
        WebSocketClient transport,
        AsobiJson json,
        FrameDecoder decoder,
        RateLimiter connects,
        Scheduler scheduler,
        RandomGenerator random,
        Executor blocking) {}
