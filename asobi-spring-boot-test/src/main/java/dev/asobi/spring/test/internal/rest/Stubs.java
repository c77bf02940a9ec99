package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Replies that a test has put in front of the routes. The newest that matches wins. */
public final class Stubs {

    /** The count of a stub that is never used up. */
    public static final long ALWAYS = Long.MAX_VALUE;

    private static final Logger logger = System.getLogger(Stubs.class.getName());

    private final Deque<Stub> stubs = new ArrayDeque<>();

    private final ServerLoop loop;

    public Stubs(ServerLoop loop) {
        this.loop = loop;
    }

    public void add(Predicate<Request> matcher, Reply reply, long times) {
        this.stubs.addFirst(
                new Stub(matcher, request -> CompletableFuture.completedFuture(reply), new AtomicLong(times)));
    }

    /** Adds a stub whose reply is a test's own code, which runs off the server's thread, so that it may block. */
    public void add(Predicate<Request> matcher, Function<Request, Reply> answer, long times) {
        this.stubs.addFirst(new Stub(matcher, request -> compute(answer, request), new AtomicLong(times)));
    }

    private CompletableFuture<Reply> compute(Function<Request, Reply> answer, Request request) {
        return CompletableFuture.supplyAsync(() -> answer.apply(request), this.loop.workers())
                .exceptionally(failure -> {
                    logger.log(Level.WARNING, "The stub's answer to " + request + " failed", failure.getCause());
                    return Reply.crash();
                })
                .thenApplyAsync(Function.identity(), this.loop);
    }

    public void clear() {
        this.stubs.clear();
    }

    @Nullable
    CompletableFuture<Reply> take(Request request) {
        for (Stub stub : this.stubs) {
            if (stub.matcher().test(request)) {
                if (stub.left().decrementAndGet() == 0) {
                    this.stubs.remove(stub);
                }
                return stub.reply().apply(request);
            }
        }
        return null;
    }

    private record Stub(
            Predicate<Request> matcher, Function<Request, CompletableFuture<Reply>> reply, AtomicLong left) {}
}
