package dev.asobi.spring.connection.internal;

import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter.Priority;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.web.socket.WebSocketHttpHeaders;

/** Gets a socket authenticated: a token, a turn in the line, then the handshake, and again after each failure. */
final class Dialer {

    /** A socket that ends sooner than this does not reset the backoff, or a flapping server would be hammered. */
    private static final long STABLE_AFTER = TimeUnit.SECONDS.toNanos(1);

    private final Connection connection;

    private final ConnectionContext context;

    private final TokenSession tokens;

    private final boolean urgent;

    /** Rises at each stop, so that the steps of an abandoned attempt do nothing. */
    private int generation;

    private @Nullable Future<?> waiting;

    private @Nullable Socket socket;

    private int retries;

    private int failures;

    private boolean renewed;

    private long connectedAt;

    Dialer(Connection connection, ConnectionContext context, TokenSession tokens, boolean urgent) {
        this.connection = connection;
        this.context = context;
        this.tokens = tokens;
        this.urgent = urgent;
    }

    void start() {
        this.retries = 0;
        this.failures = 0;
        this.renewed = false;
        attempt();
    }

    void stop() {
        this.generation++;
        if (this.waiting != null) {
            this.waiting.cancel(false);
        }
        if (this.socket != null) {
            this.socket.end("the client disconnected");
            this.socket = null;
        }
    }

    private void attempt() {
        CompletableFuture<String> token = this.tokens.tokenAsync();
        this.connection.events().attemptStarted(!token.isDone());
        after(token, (held) -> {
            this.connection.events().signedIn();
            joinLine();
        });
    }

    private void joinLine() {
        CompletableFuture<Void> turn = this.context.connects().acquire(this.urgent ? Priority.HIGH : Priority.NORMAL);
        this.waiting = turn;
        // The token is asked for again, since the line can be longer than its life.
        after(turn, (ready) -> after(this.tokens.tokenAsync(), this::dial));
    }

    private void dial(String token) {
        this.connection.events().socketOpening();
        Socket socket = new Socket(this.connection, this.context, token, this.tokens.cookies());
        this.socket = socket;
        this.waiting = null;
        WebSocketHttpHeaders headers = new WebSocketHttpHeaders();
        this.tokens.cookies().addTo(headers, this.context.settings().uri());
        CompletableFuture.supplyAsync(
                        () -> this.context
                                .transport()
                                .execute(
                                        socket, headers, this.context.settings().uri()),
                        this.context.blocking())
                .thenCompose(Function.identity())
                .whenComplete((session, failure) -> {
                    if (failure != null) {
                        socket.failed(failure);
                    }
                });
    }

    void authenticated() {
        this.context.connects().admitted();
        this.failures = 0;
        this.renewed = false;
        this.connectedAt = this.connection.now();
    }

    void refusedForRate(Duration retryAfter) {
        this.context.connects().refused(retryAfter);
        joinLine();
    }

    void refused(String token, AsobiException refusal) {
        if (refusal.reason().equals("rate_limited")) {
            refusedForRate(Duration.ZERO);
        } else if (refusal.reason().equals("invalid_token") && !this.renewed) {
            // On a new socket: the server allows ten seconds to authenticate, and the sign-in line can be longer.
            this.renewed = true;
            after(this.tokens.renewAsync(token), (fresh) -> joinLine());
        } else {
            failed(refusal);
        }
    }

    void failed(AsobiException failure) {
        failed(failure, false);
    }

    private void failed(AsobiException failure, boolean hopeless) {
        this.renewed = false;
        boolean givingUp =
                hopeless || ++this.failures >= this.context.settings().maxAttempts();
        if (!givingUp) {
            retry();
        }
        this.connection.attemptFailed(failure, givingUp);
    }

    void lost() {
        if (this.connection.now() - this.connectedAt > STABLE_AFTER) {
            this.retries = 0;
        }
        retry();
    }

    private void retry() {
        this.socket = null;
        long delay = this.context.settings().backoff().delay(this.retries++, this.context.random());
        int current = this.generation;
        this.waiting = this.connection.schedule(delay, () -> {
            if (current == this.generation) {
                attempt();
            }
        });
    }

    /** Continues on the timer's thread, so that this client's lock is never taken inside someone else's. */
    private <T> void after(CompletableFuture<T> step, Consumer<T> next) {
        int current = this.generation;
        step.whenComplete((value, failure) -> this.connection.schedule(0, () -> {
            if (current != this.generation) {
                return;
            }
            if (failure == null) {
                next.accept(value);
                return;
            }
            failed(AuthFailures.translate(failure), TokenSession.isFinal(failure));
        }));
    }
}
