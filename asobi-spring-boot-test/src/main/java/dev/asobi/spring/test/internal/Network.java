package dev.asobi.spring.test.internal;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.CodecException;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The server's connections, over TCP or in memory. */
public final class Network {

    private static final Logger logger = System.getLogger(Network.class.getName());

    /** What cuts each of them. */
    private final Set<Runnable> open = new LinkedHashSet<>();

    /** At most one for each connection, which reads nothing more until it is answered. */
    private final List<Runnable> parked = new ArrayList<>();

    private boolean silent;

    /** Leaves HTTP requests and socket handshakes unanswered, or answers those that have waited. */
    public void setSilent(boolean silent) {
        this.silent = silent;
        if (!silent) {
            List<Runnable> waiting = List.copyOf(this.parked);
            this.parked.clear();
            waiting.forEach(Runnable::run);
        }
    }

    void whenAudible(Runnable task) {
        if (this.silent) {
            this.parked.add(task);
        } else {
            task.run();
        }
    }

    void opened(Runnable cut) {
        this.open.add(cut);
    }

    void closed(Runnable cut) {
        this.open.remove(cut);
    }

    void closeAll() {
        this.silent = false;
        this.parked.clear();
        List.copyOf(this.open).forEach(Runnable::run);
    }

    /** Closes a connection that failed. A client that goes away or breaks the protocol is not the server's fault. */
    static void abandon(ChannelHandlerContext context, Throwable cause) {
        boolean clientsDoing = cause instanceof IOException || cause instanceof CodecException;
        logger.log(clientsDoing ? Level.DEBUG : Level.WARNING, "The embedded Asobi server dropped a connection", cause);
        context.close();
    }
}
