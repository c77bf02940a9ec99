package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.auth.internal.TokenSession;
import dev.asobi.spring.client.AsobiAccount;
import dev.asobi.spring.client.AsobiChat;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiMatch;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.client.AsobiWorld;
import dev.asobi.spring.client.SendOptions;
import dev.asobi.spring.client.Subscription;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.client.internal.dispatch.Waiters;
import dev.asobi.spring.client.internal.input.Inputs;
import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.Presence;
import dev.asobi.spring.protocol.RpcResult;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.MalformedFrameException;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.recorder.internal.Recorder;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.world.internal.Keyframes;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.RawValue;

/** The one implementation of {@link AsobiClient}, with what fleets, listeners and the lifecycle need besides. */
public final class DefaultAsobiClient implements AsobiClient {

    private final ClientSpec spec;

    private final ServerRuntime runtime;

    private final TokenSession tokens;

    private final ClientSession session;

    private volatile @Nullable AsobiApi api;

    public DefaultAsobiClient(ClientSpec spec, ServerRuntime runtime) {
        this.spec = spec;
        this.runtime = runtime;
        this.tokens =
                new TokenSession(spec.name(), spec.credentials(), !spec.group().isFleet(), runtime.auth());
        this.session = new ClientSession(this, spec, runtime, this.tokens);

        this.tokens.onSignedOut(this::disconnect);
        if (!spec.group().isFleet()) {
            runtime.addDecoratable(this);
        }
        runtime.initialize(this);
    }

    /**
     * Finds the client that a bean is or decorates. A decorator is recognised by having that client's lane, or else its name.
     *
     * @return {@code null} for a mock, or any other stand-in
     */
    public static @Nullable DefaultAsobiClient unwrap(AsobiClient bean, ServerRuntime runtime) {
        if (bean instanceof DefaultAsobiClient client) {
            return client;
        }
        List<AsobiClient> clients = runtime.decoratable();
        // A mock is left untouched, since its test may verify that nothing called it.
        if (clients.isEmpty() || bean.getClass().getName().contains("$MockitoMock$")) {
            return null;
        }
        DefaultAsobiClient sameLane = onlyMatch(clients, bean, AsobiClient::lane);
        return (sameLane != null) ? sameLane : onlyMatch(clients, bean, AsobiClient::name);
    }

    private static @Nullable DefaultAsobiClient onlyMatch(
            List<AsobiClient> clients, AsobiClient bean, Function<AsobiClient, Object> property) {
        try {
            Object value = property.apply(bean);
            List<AsobiClient> matches = clients.stream()
                    .filter((client) -> property.apply(client).equals(value))
                    .toList();
            return (matches.size() == 1) ? (DefaultAsobiClient) matches.get(0) : null;
        } catch (RuntimeException unimplemented) {
            return null;
        }
    }

    @Override
    public String name() {
        return this.spec.name();
    }

    @Override
    public String server() {
        return this.runtime.name();
    }

    @Override
    public String playerId() {
        if (!hasSocket()) {
            return this.tokens.playerId();
        }
        String id = knownPlayerId();
        if (id == null) {
            throw new AsobiException(
                    "not_signed_in", "The player id of %s is not known until it has connected".formatted(name()));
        }
        return id;
    }

    /** Returns the player id, or {@code null} if that is not known yet. */
    public @Nullable String knownPlayerId() {
        SignIn signIn = this.tokens.signIn();
        return (signIn != null) ? signIn.playerId() : this.session.playerId();
    }

    @Override
    public AsobiState state() {
        return this.session.state();
    }

    @Override
    public AsobiStatus status() {
        return this.session.status();
    }

    @Override
    public CompletableFuture<Void> connect() {
        this.tokens.account().signInAgain();
        CompletableFuture<?> started = hasSocket() ? this.session.start() : this.tokens.tokenAsync();
        return this.session.requests.toUserFuture(started.copy(), (done) -> null);
    }

    /** Opens the socket, unless the player has logged out or been erased. */
    public void start() {
        if (!this.tokens.isSignedOut()) {
            this.session.start();
        }
    }

    @Override
    public void disconnect() {
        this.session.stop(false);
        this.tokens.suspend();
    }

    @Override
    public void close() {
        this.session.stop(true);
        this.tokens.close();
    }

    @Override
    public <T> CompletableFuture<T> request(String type, Object payload, Class<T> replyType) {
        return this.session.requests.request(type, payload, replyType);
    }

    @Override
    public <T> CompletableFuture<T> request(String type, Object payload, ParameterizedTypeReference<T> replyType) {
        return this.session.requests.request(type, payload, replyType.getType());
    }

    @Override
    public boolean send(String type, Object payload) {
        return send(type, payload, SendOptions.defaults());
    }

    @Override
    public boolean send(String type, Object payload, SendOptions options) {
        OutgoingFrame frame = this.session.requests.frame(type, payload);
        return this.session.locked(() -> this.session.inputs.send(frame, payload, options));
    }

    @Override
    public <T> CompletableFuture<T> rpc(String method, Object params, Class<T> resultType) {
        return rpc(method, params, ParameterizedTypeReference.<T>forType(resultType));
    }

    @Override
    public <T> CompletableFuture<T> rpc(String method, Object params, ParameterizedTypeReference<T> resultType) {
        Type type = resultType.getType();
        // Checked as a payload of its own, since the server wants an object, and then copied in as it was written.
        RawValue written = new RawValue(
                new String(this.session.requests.frame("rpc.call", params).payload(), StandardCharsets.UTF_8));
        return this.session.requests.request(
                "rpc.call",
                Map.of("protocol", 1, "method", method, "params", written),
                (reply) -> Requests.<T>bind(
                        (Payload) reply.payload().as(RpcResult.class).result(), type));
    }

    @Override
    public <T> Subscription on(String topic, Class<T> payloadType, Consumer<? super T> handler) {
        return on(topic, ParameterizedTypeReference.<T>forType(payloadType), handler);
    }

    @Override
    public <T> Subscription on(String topic, ParameterizedTypeReference<T> payloadType, Consumer<? super T> handler) {
        return listen(new Listener(
                Topics.of(topic),
                (delivery, heardAs) -> handler.accept(delivery.<T>require(payloadType.getType(), heardAs))));
    }

    @Override
    public CompletableFuture<Void> redeliver(String type, String json) {
        CompletableFuture<Void> called;
        try {
            Frame frame = keptFrame(type, json);
            called = this.session.locked(
                    () -> isClosed() ? this.session.closedFuture() : this.session.dispatcher.redeliver(frame));
        } catch (AsobiException ex) {
            called = CompletableFuture.failedFuture(ex);
        }
        return this.session.requests.toUserFuture(called, (done) -> null);
    }

    private Frame keptFrame(String type, String payload) {
        JsonMapper mapper = json().protocol();
        try {
            // Read by itself first, so that it cannot reach outside the envelope.
            mapper.readValue(payload, JsonNode.class);
            byte[] text = mapper.writeValueAsBytes(Map.of("type", type, "payload", new RawValue(payload)));
            return this.runtime.connections().decoder().decode(ByteBuffer.wrap(text), false);
        } catch (JacksonException | MalformedFrameException ex) {
            throw new AsobiException(
                    "invalid_payload",
                    "Cannot read the payload of " + LogText.of(type) + ": " + LogText.of(ex.getMessage()),
                    ex);
        }
    }

    public Subscription listen(Listener listener) {
        synchronized (this.session) {
            this.session.dispatcher.add(listener);
        }
        return () -> {
            synchronized (this.session) {
                this.session.dispatcher.remove(listener);
            }
        };
    }

    /** Runs a task on the lane at a fixed rate while the client is in its place, skipping a run while the last still waits. */
    public void every(Duration first, Duration period, Listener.Handler task) {
        synchronized (this.session) {
            this.session.schedules.add(first, period, task);
        }
    }

    /** Gives the client its routines, which it can have once. */
    public void watchPlay(PlayState.Watcher watcher) {
        synchronized (this.session) {
            this.session.dispatcher.watchPlay(watcher);
        }
    }

    @Override
    public <T> CompletableFuture<T> next(String topic, Class<T> payloadType) {
        return next(topic, ParameterizedTypeReference.<T>forType(payloadType));
    }

    @Override
    public <T> CompletableFuture<T> next(String topic, ParameterizedTypeReference<T> payloadType) {
        return next(topic, payloadType.getType(), null);
    }

    /** Returns the next event that passes a filter, which runs on the lane. */
    public <T> CompletableFuture<T> next(String topic, Type type, @Nullable Predicate<? super T> filter) {
        Function<Waiters.Heard, T> payload = (heard) -> heard.delivery().<T>require(type, heard.topic());
        Topics topics = Topics.of(topic);
        CompletableFuture<Waiters.Heard> next = new CompletableFuture<>();
        synchronized (this.session) {
            if (isClosed() || !hasSocket()) {
                next.completeExceptionally(
                        new AsobiConnectionException(name() + " will never have a socket", false, null));
            } else {
                this.session.dispatcher.await(
                        topics, (filter != null) ? (heard) -> filter.test(payload.apply(heard)) : null, next);
            }
        }
        return this.session.requests.toUserFuture(next, payload);
    }

    /** Returns a future that completes off the lane, and whose early end cancels the inner one. */
    public <T extends @Nullable Object> CompletableFuture<T> toUserFuture(CompletableFuture<T> inner) {
        return this.session.requests.toUserFuture(inner, (value) -> value);
    }

    @Override
    public CompletableFuture<Presence> presence(String status) {
        return this.session.setPresence(status);
    }

    @Override
    public Lane lane() {
        return this.session.runner.lane();
    }

    @Override
    public AsobiWorld world() {
        return new DefaultAsobiWorld(this.session);
    }

    @Override
    public AsobiMatch match() {
        return new DefaultAsobiMatch(this.session);
    }

    @Override
    public AsobiChat chat() {
        return new DefaultAsobiChat(this.session);
    }

    @Override
    public AsobiAccount account() {
        return new DefaultAsobiAccount(this.tokens);
    }

    @Override
    public AsobiApi api() {
        AsobiApi api = this.api;
        if (api == null) {
            api = this.runtime.auth().http().api(this.tokens);
            this.api = api;
        }
        return api;
    }

    /** Signs in, if that has not been done, and blocks until it is. */
    public void signIn() {
        this.tokens.token();
    }

    /** Returns whether it is closed for good, and not just disconnected. */
    public boolean isClosed() {
        return this.session.isClosed();
    }

    public boolean isReady() {
        return this.session.problem() == null;
    }

    /** Returns the places that it is in, is joining, or is to return to. */
    public List<AsobiPlace> commitments() {
        return this.session.locked(this.session.placement::commitments);
    }

    /** Returns how many joins {@code asobi.limits.joins} would let it make now. */
    public int joinsLeft() {
        return this.session.locked(this.session.placementDriver::joinsLeft);
    }

    /** Returns the cookies that lead to its latest socket's node, or {@code null} if it has had no socket. */
    public @Nullable Cookies socketCookies() {
        return this.tokens.cookies().ofSocket();
    }

    /** Says whether this process, and no other, acts for the player. */
    public boolean isActive() {
        return this.session.isActive();
    }

    public boolean hasSocket() {
        return this.spec.withSocket();
    }

    /** Returns the client's match, or {@code null} unless it is in one that has started. */
    public @Nullable MatchSnapshot startedMatch() {
        MatchSnapshot match = this.session.matchFeed.latest();
        return (match != null && match.hasStarted()) ? match : null;
    }

    /** Reads what is known of the input that has been sent, under the client's lock. */
    public <T> T withInputs(Function<Inputs, T> query) {
        synchronized (this.session) {
            return query.apply(this.session.inputs);
        }
    }

    /**
     * Leaves it to a group's ownership when this client acts. Call it before the client starts.
     *
     * @param position its place in its shard
     * @param isBusy says whether it has to finish something in this process before another may have it
     */
    public void joinGroup(Ownership ownership, int position, BooleanSupplier isBusy) {
        ownership.add(this.session.joinGroup(ownership, position == 0), position, isBusy);
    }

    public LaneRunner runner() {
        return this.session.runner;
    }

    public ServerSettings settings() {
        return this.runtime.settings();
    }

    /** Returns the limit on the frames that it sends, or zero if there is none. */
    public int framesPerSecond() {
        return this.runtime.connections().settings().framesPerSecond();
    }

    public Recorder recorder() {
        return this.session.recorder;
    }

    public Keyframes keyframes() {
        return this.session.locked(this.session.world::keyframes);
    }

    public AsobiJson json() {
        return this.runtime.connections().json();
    }

    public ClientEnvironment environment() {
        return this.runtime.environment();
    }

    /** Returns where an HTTP call that returns a future can block. */
    public Executor blockingExecutor() {
        return this.runtime.environment().workers().calls();
    }

    /** Returns why the latest attempt to connect failed, until one succeeds. */
    public @Nullable AsobiException lastFailure() {
        return this.session.lastFailure();
    }

    /**
     * Completes once the match that it is playing is over for it, or at once if there is none. That happens under the
     * client's lock and after the match's last event is queued, so a {@link LaneRunner#drain()} that follows takes no later one.
     */
    public CompletableFuture<Void> whenMatchOver() {
        return this.session.whenMatchOver();
    }

    /** Completes once nothing waits to be sent or answered. */
    public CompletableFuture<Void> drainSocket() {
        return this.session.connection.whenIdle();
    }

    @Override
    public String toString() {
        return "AsobiClient " + this.runtime.logPrefix() + name();
    }
}
