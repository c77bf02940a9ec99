package dev.asobi.spring.test.internal;

import dev.asobi.spring.test.internal.time.Simulation;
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

/** The way from clients to a server in virtual time. All that crosses it takes the network's delay, and keeps its order. */
public final class VirtualNetwork {

    /** A name that can never be resolved, so that a client which is not in virtual time reaches no one. */
    static final String HOST = "embedded-asobi.invalid";

    private final Backend backend;

    private final VirtualLoop loop;

    private final Simulation simulation;

    private final Duration usualDelay;

    private volatile long delay;

    VirtualNetwork(Backend backend, VirtualLoop loop, Simulation simulation, Duration delay) {
        this.backend = backend;
        this.loop = loop;
        this.simulation = simulation;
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
    public Map<String, Object> clientBeans() {
        Map<String, Object> beans = new LinkedHashMap<>();
        beans.put("asobiVirtualClock", this.loop.clock());
        beans.put("asobiVirtualRandom", this.backend.clientRandom());
        beans.put("asobiVirtualScheduler", (BiFunction<Runnable, Long, Future<?>>) this.simulation::schedule);
        beans.put("asobiVirtualFutures", (Supplier<CompletableFuture<?>>) this.simulation::newFuture);
        beans.put("asobiVirtualHttp", new VirtualHttpClient(this));
        beans.put("asobiVirtualSockets", new VirtualSocketClient(this));
        return beans;
    }

    Backend backend() {
        return this.backend;
    }

    <T> CompletableFuture<T> newFuture() {
        return this.simulation.newFuture();
    }

    Path newPath() {
        return new Path();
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
        newPath().toServer(() -> {
            if (!this.backend.isRunning() || !HOST.equals(uri.getHost())) {
                failed.accept(new ConnectException(
                        HOST.equals(uri.getHost())
                                ? "Connection refused"
                                : "Virtual time has no way to " + uri.getHost()));
                return;
            }
            Network network = this.backend.network();
            CompletableFuture<Reply> outcome = new CompletableFuture<>();
            Runnable cut = () -> outcome.completeExceptionally(new IOException("Connection reset"));
            network.opened(cut);
            outcome.whenComplete((reply, failure) -> {
                network.closed(cut);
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
            network.whenAudible(() -> HttpHandler.answer(this.backend, method, target, fields, body)
                    .thenAccept(outcome::complete));
        });
    }

    /** One connection, on which nothing overtakes when the delay is shortened. */
    final class Path {

        private long lastUp;

        private long lastDown;

        synchronized void toServer(Runnable arrival) {
            long now = VirtualNetwork.this.simulation.nanoTime();
            this.lastUp = Math.max(this.lastUp, now + VirtualNetwork.this.delay);
            VirtualNetwork.this.loop.schedule(arrival, this.lastUp - now);
        }

        synchronized void toClient(Runnable arrival) {
            long now = VirtualNetwork.this.simulation.nanoTime();
            this.lastDown = Math.max(this.lastDown, now + VirtualNetwork.this.delay);
            VirtualNetwork.this.simulation.schedule(arrival, this.lastDown - now);
        }
    }
}
