package dev.asobi.spring.test;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import org.testcontainers.containers.ContainerLaunchException;
import org.testcontainers.containers.wait.strategy.AbstractWaitStrategy;

/**
 * Waits until Asobi serves players, and gives up at once if it exits. {@code /ready} alone will not do: it answers 200
 * before the migrations have run, while every other route still answers 500.
 */
final class AsobiWaitStrategy extends AbstractWaitStrategy {

    /** Probes are a second apart. The game loads last, with the routes already up, and a broken one then takes them down. */
    private static final int PASSES_IN_A_ROW = 2;

    private static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    private final int port;

    AsobiWaitStrategy(int port) {
        this.port = port;
    }

    @Override
    protected void waitUntilReady() {
        HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        long start = System.nanoTime();
        int passes = 0;
        while (passes < PASSES_IN_A_ROW) {
            if (!this.waitStrategyTarget.isRunning()) {
                throw new ContainerLaunchException("The server exited");
            }
            if (System.nanoTime() - start > this.startupTimeout.toNanos()) {
                throw new ContainerLaunchException(
                        "The server was not ready within " + this.startupTimeout.toSeconds() + " s");
            }
            passes = probe(http) ? passes + 1 : 0;
        }
    }

    private boolean probe(HttpClient http) {
        try {
            return getRateLimiter()
                    .getWhenReady(() -> status(http, "/ready") == 200 && status(http, "/api/v1/wallets") == 401);
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            throw new ContainerLaunchException("Interrupted while waiting for the server", ex);
        } catch (Exception ex) {
            return false;
        }
    }

    private int status(HttpClient http, String path) throws IOException, InterruptedException {
        URI uri = URI.create("http://" + this.waitStrategyTarget.getHost() + ":"
                + this.waitStrategyTarget.getMappedPort(this.port) + path);
        return http.send(HttpRequest.newBuilder(uri).timeout(PROBE_TIMEOUT).build(), BodyHandlers.discarding())
                .statusCode();
    }
}
