package dev.asobi.spring.benchmarks.micro;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.benchmarks.source.Herd;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.transport.internal.BufferHandler;
import dev.asobi.spring.world.WorldView;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.http.HttpHeaders;
import org.springframework.util.Assert;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.AbstractWebSocketClient;
import org.springframework.web.socket.client.WebSocketClient;

/** From received bytes that another bot has decoded to an {@code @AsobiListener}, through the lane, with no socket. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 6, time = 1)
@Measurement(iterations = 5, time = 1)
public class DispatchBenchmark {

    private static final int FRAMES = 16;

    /** Nearly fills the lane, so that the one wait for its thread counts for little. */
    private static final int ROUNDS = 60;

    private final List<ByteBuffer> received = new ArrayList<>();

    private final MemorySocket socket = new MemorySocket();

    private final Census census = new Census();

    private @Nullable ConfigurableApplicationContext context;

    @Setup
    public void connect() {
        Herd herd = new Herd(1, 40);
        for (int index = 0; index < FRAMES; index++) {
            this.received.add(StandardCharsets.UTF_8.encode(herd.step().text(index == 0)));
        }
        SpringApplication application = new SpringApplication(Application.class);
        application.addInitializers((GenericApplicationContext context) -> {
            context.registerBean("asobiWebSocketClient", WebSocketClient.class, () -> this.socket);
            context.registerBean(Census.class, () -> this.census);
        });
        this.context = application.run(
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--asobi.auth.token=unused",
                "--asobi.startup=await");
    }

    @Benchmark
    @OperationsPerInvocation(ROUNDS * FRAMES)
    public void dispatch() throws InterruptedException {
        for (int round = 0; round < ROUNDS; round++) {
            this.received.forEach(this.socket::receive);
        }
        Assert.state(
                this.census.heard.tryAcquire(ROUNDS * FRAMES, 10, TimeUnit.SECONDS), "The listener missed a frame");
    }

    @TearDown
    public void close() {
        requireNonNull(this.context).close();
    }

    @EnableAutoConfiguration
    static class Application {}

    static class Census {

        private final Semaphore heard = new Semaphore(0);

        @AsobiListener("world.tick")
        void on(WorldTick tick, WorldView world) {
            if (world.get(tick.updates().get(0).id()).isPresent()) {
                this.heard.release();
            }
        }
    }

    /** Admits the client, and swallows what it sends. */
    private static final class MemorySocket extends AbstractWebSocketClient {

        private volatile @Nullable BufferHandler handler;

        @Override
        protected CompletableFuture<WebSocketSession> executeInternal(
                WebSocketHandler handler,
                HttpHeaders headers,
                URI uri,
                List<String> protocols,
                List<WebSocketExtension> extensions,
                Map<String, Object> attributes) {
            WebSocketSession session = (WebSocketSession) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {WebSocketSession.class},
                    (proxy, method, arguments) -> method.getName().equals("getAttributes") ? new HashMap<>() : null);
            this.handler = (BufferHandler) handler;
            try {
                handler.afterConnectionEstablished(session);
            } catch (Exception ex) {
                return CompletableFuture.failedFuture(ex);
            }
            receive(StandardCharsets.UTF_8.encode(
                    "{\"type\":\"session.connected\",\"cid\":\"0\",\"payload\":{\"player_id\":\"me\"}}"));
            return CompletableFuture.completedFuture(session);
        }

        void receive(ByteBuffer frame) {
            requireNonNull(this.handler).handleBuffer(frame, false);
        }
    }
}
