package dev.asobi.spring.test.internal.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.CodecException;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Where connections arrive, over TCP or in memory. It hands them to the server, and can stall or cut them all. */
public final class Network {

    static final int MAX_BODY_BYTES = 1024 * 1024;

    private static final Logger logger = System.getLogger(Network.class.getName());

    /** The action that cuts each open connection. */
    private final Set<Runnable> open = new LinkedHashSet<>();

    /** At most one for each connection, which reads nothing more until it is answered. */
    private final List<Runnable> parked = new ArrayList<>();

    private final Function<Request, CompletableFuture<Reply>> router;

    private final Function<Transport, SocketHandler> socketHandlers;

    private final Executor loop;

    private volatile boolean listening;

    private boolean silent;

    public Network(
            Executor loop,
            Function<Request, CompletableFuture<Reply>> router,
            Function<Transport, SocketHandler> socketHandlers) {
        this.loop = loop;
        this.router = router;
        this.socketHandlers = socketHandlers;
    }

    /** Says, on any thread, whether the server is running. */
    public boolean isListening() {
        return this.listening;
    }

    public void startListening() {
        this.listening = true;
    }

    SocketHandler accept(Transport wire) {
        return this.socketHandlers.apply(wire);
    }

    /** Runs a task as the server, after the one at hand. */
    void later(Runnable task) {
        this.loop.execute(task);
    }

    /** Answers a whole request, however it came. */
    CompletableFuture<Reply> answer(
            String method, String target, Iterable<Map.Entry<String, String>> fields, byte[] body) {
        if (body.length > MAX_BODY_BYTES) {
            return CompletableFuture.completedFuture(Reply.of(ErrorCode.PAYLOAD_TOO_LARGE.refusal()));
        }
        QueryStringDecoder uri = new QueryStringDecoder(target);
        Map<String, String> query = new LinkedHashMap<>();
        try {
            uri.parameters().forEach((name, values) -> query.put(name, values.get(0)));
        } catch (IllegalArgumentException badEscape) {
            return CompletableFuture.completedFuture(Reply.empty(400));
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        fields.forEach(header -> headers.merge(header.getKey(), header.getValue(), (a, b) -> a + ", " + b));
        Request request = new Request(
                method,
                uri.rawPath(),
                Collections.unmodifiableMap(query),
                Collections.unmodifiableMap(headers),
                new String(body, StandardCharsets.UTF_8));
        return this.router.apply(request);
    }

    /** Leaves HTTP requests and socket handshakes unanswered, or answers those that have waited. */
    public void setSilent(boolean silent) {
        this.silent = silent;
        if (!silent) {
            List<Runnable> waiting = List.copyOf(this.parked);
            this.parked.clear();
            waiting.forEach(Runnable::run);
        }
    }

    void whenNotStalled(Runnable task) {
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

    public void closeAll() {
        this.listening = false;
        this.silent = false;
        this.parked.clear();
        List.copyOf(this.open).forEach(Runnable::run);
    }

    /** Closes a connection that failed. A client that goes away or breaks the protocol is not the server's fault. */
    static void closeOnError(ChannelHandlerContext context, Throwable cause) {
        boolean causedByClient = cause instanceof IOException || cause instanceof CodecException;
        logger.log(
                causedByClient ? Level.DEBUG : Level.WARNING, "The embedded Asobi server dropped a connection", cause);
        context.close();
    }
}
