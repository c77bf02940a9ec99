package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.Command;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * What clients have sent, oldest first, up to the {@linkplain EmbeddedAsobiServer.Builder#historySize history size}. A
 * player's frames run from its {@code session.connect} on, over all its sockets, and leave out those that were discarded
 * as too fast, too large or malformed.
 *
 * <p>The {@code await} methods return the first match, even one that came before the call, and throw an
 * {@link AssertionError} if there is none in time. In virtual time they move the clock on.
 */
public final class Traffic {

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final ServerLoop loop;

    private final ActivityLog activity;

    Traffic(ServerLoop loop, ActivityLog activity) {
        this.loop = loop;
        this.activity = activity;
    }

    /** Returns a player's frames. */
    public List<ReceivedFrame> frames(String playerId) {
        return this.activity.frames(playerId).stream()
                .map(Json::parse)
                // Every application sends one, so it would hide the direct message that a test looks for.
                .filter((frame) -> !Command.isOwnerSignal(frame))
                .map(ReceivedFrame::new)
                .toList();
    }

    /** Returns a player's frames of one type. */
    public List<ReceivedFrame> frames(String playerId, String type) {
        return frames(playerId).stream()
                .filter(frame -> frame.type().equals(type))
                .toList();
    }

    /** Waits up to ten seconds for a frame of this type. */
    public ReceivedFrame awaitFrame(String playerId, String type) {
        return first(
                type + " frame from player " + playerId,
                () -> frames(playerId),
                frame -> frame.type().equals(type),
                TIMEOUT);
    }

    /** Waits for a frame that matches. */
    public ReceivedFrame awaitFrame(String playerId, Predicate<ReceivedFrame> matching, Duration timeout) {
        return first("matching frame from player " + playerId, () -> frames(playerId), matching, timeout);
    }

    /** Returns the HTTP requests, stubbed ones and socket handshakes included. */
    public List<ReceivedRequest> requests() {
        return this.activity.requests().stream().map(ReceivedRequest::new).toList();
    }

    /** Returns the HTTP requests with this method and this whole path. */
    public List<ReceivedRequest> requests(String httpMethod, String path) {
        return requests().stream().filter(to(httpMethod, path)).toList();
    }

    /** Waits up to ten seconds for a request with this method and this whole path. */
    public ReceivedRequest awaitRequest(String httpMethod, String path) {
        return first(httpMethod + " " + path, this::requests, to(httpMethod, path), TIMEOUT);
    }

    /** Waits for a request that matches. */
    public ReceivedRequest awaitRequest(Predicate<ReceivedRequest> matching, Duration timeout) {
        return first("matching request", this::requests, matching, timeout);
    }

    private static Predicate<ReceivedRequest> to(String httpMethod, String path) {
        Arguments.requirePath(path);
        return request ->
                request.method().equalsIgnoreCase(httpMethod) && request.path().equals(path);
    }

    private <T> T first(String wanted, Supplier<List<T>> history, Predicate<T> matching, Duration timeout) {
        List<T> matches = new ArrayList<>();
        if (this.loop.await(
                () -> matches.addAll(
                        history.get().stream().filter(matching).limit(1).toList()),
                timeout)) {
            return matches.get(0);
        }
        List<T> seen = history.get();
        throw new AssertionError("No " + wanted + " within " + timeout.toMillis() + " ms. The latest were "
                + seen.subList(Math.max(0, seen.size() - 10), seen.size()));
    }
}
