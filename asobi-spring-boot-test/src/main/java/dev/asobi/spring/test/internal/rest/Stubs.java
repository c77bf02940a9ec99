package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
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

    private final Deque<Stub> stubs = new ArrayDeque<>();

    /** Puts a stub in front of the others. Its reply must complete as the server. */
    public void add(Predicate<Request> matcher, Function<Request, CompletableFuture<Reply>> reply, long times) {
        this.stubs.addFirst(new Stub(matcher, reply, new AtomicLong(times)));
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
