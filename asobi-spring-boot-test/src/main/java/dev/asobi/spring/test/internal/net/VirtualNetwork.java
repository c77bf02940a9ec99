package dev.asobi.spring.test.internal.net;

import dev.asobi.spring.test.internal.time.Simulation;
import dev.asobi.spring.test.internal.time.VirtualLoop;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Connects clients to a server in virtual time. All that crosses it takes the network's delay, and keeps its order. */
public final class VirtualNetwork {

    /** A name that can never be resolved, so that a client which is not in virtual time reaches no one. */
    public static final String HOST = "embedded-asobi.invalid";

    final Network server;

    private final VirtualLoop loop;

    final Simulation simulation;

    private final Duration usualDelay;

    private volatile long delay;

    public VirtualNetwork(Network server, VirtualLoop loop, Duration delay) {
        this.server = server;
        this.loop = loop;
        this.simulation = loop.simulation();
        this.usualDelay = delay;
        restoreDelay();
    }

    public void setDelay(Duration delay) {
        this.delay = delay.toNanos();
    }

    public void restoreDelay() {
        setDelay(this.usualDelay);
    }

    /** Returns what puts a client in this virtual time, by the names that it looks for. */
    public Map<String, Object> clientBeans(RandomGenerator random) {
        Map<String, Object> beans = new LinkedHashMap<>();
        beans.put("asobiVirtualClock", this.loop.clock());
        beans.put("asobiVirtualRandom", random);
        beans.put("asobiVirtualScheduler", (BiFunction<Runnable, Long, Future<?>>) this.simulation::schedule);
        beans.put("asobiVirtualFutures", (Supplier<CompletableFuture<?>>) this.simulation::newFuture);
        beans.put("asobiVirtualHttp", new VirtualHttpClient(this));
        beans.put("asobiVirtualSockets", new VirtualSocketClient(this));
        return beans;
    }

    Connection newConnection() {
        return new Connection();
    }

    /**
     * Carries a request to the server.
     *
     * @param answered hears the reply as the server, before it travels back
     * @param failed hears as the server that there will be none
     */
    void request(
            String method,
            URI uri,
            Map<String, List<String>> headers,
            byte[] body,
            Consumer<Reply> answered,
            Consumer<IOException> failed) {
        newConnection().toServer(() -> {
            if (!this.server.isListening() || !HOST.equals(uri.getHost())) {
                failed.accept(new ConnectException(
                        HOST.equals(uri.getHost())
                                ? "Connection refused"
                                : "Virtual time has no way to " + uri.getHost()));
                return;
            }

            CompletableFuture<Reply> outcome = new CompletableFuture<>();
            Runnable cut = () -> outcome.completeExceptionally(new IOException("Connection reset"));
            this.server.opened(cut);
            outcome.whenComplete((reply, failure) -> {
                this.server.closed(cut);
                if (failure instanceof IOException reset) {
                    failed.accept(reset);
                } else {
                    answered.accept(reply);
                }
            });
            String target = uri.getRawPath() + ((uri.getRawQuery() != null) ? "?" + uri.getRawQuery() : "");
            List<Map.Entry<String, String>> fields = headers.entrySet().stream()
                    .flatMap(header -> header.getValue().stream().map(value -> Map.entry(header.getKey(), value)))
                    .toList();
            this.server.whenNotStalled(
                    () -> this.server.answer(method, target, fields, body).thenAccept(outcome::complete));
        });
    }

    /** One connection, on which nothing overtakes when the delay is shortened. */
    final class Connection {

        private long lastArrivalAtServer;

        private long lastArrivalAtClient;

        synchronized void toServer(Runnable arrival) {
            long now = VirtualNetwork.this.simulation.nanoTime();
            this.lastArrivalAtServer = Math.max(this.lastArrivalAtServer, now + VirtualNetwork.this.delay);
            VirtualNetwork.this.loop.schedule(arrival, this.lastArrivalAtServer - now);
        }

        synchronized void toClient(Runnable arrival) {
            long now = VirtualNetwork.this.simulation.nanoTime();
            this.lastArrivalAtClient = Math.max(this.lastArrivalAtClient, now + VirtualNetwork.this.delay);
            VirtualNetwork.this.simulation.schedule(arrival, this.lastArrivalAtClient - now);
        }
    }
}
