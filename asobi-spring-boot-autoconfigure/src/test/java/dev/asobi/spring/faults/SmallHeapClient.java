package dev.asobi.spring.faults;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.world.WorldView;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** The program that {@link SmallHeapTests} runs: a client with default limits, which answers each line of its input. */
final class SmallHeapClient {

    static final String ANSWER = "Answer: ";

    private final CompletableFuture<Void> release = new CompletableFuture<>();

    private final CompletableFuture<String> firstFailure = new CompletableFuture<>();

    private final AtomicInteger heard = new AtomicInteger();

    public static void main(String[] args) throws IOException {
        new SmallHeapClient().run(args[0]);
    }

    private void run(String url) throws IOException {
        try (AsobiServer server = AsobiServer.builder(url)
                .credentials(AsobiCredentials.password("small-heap", "correct-horse-battery")
                        .orRegister())
                .bean(AsobiErrorHandler.class, (client, topic, ex) -> this.firstFailure.complete(ex.getMessage()))
                .build()) {
            server.start();
            BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String command; (command = commands.readLine()) != null; ) {
                System.out.println(ANSWER + answer(server.client(), command.split(" ", -1)));
            }
            this.release.complete(null);
        }
    }

    private Object answer(AsobiClient client, String... words) {
        return switch (words[0]) {
            case "join" ->
                client.world()
                        .findOrCreate("meadow")
                        .thenApply((world) -> client.playerId())
                        .join();
            case "list" -> list(client, words[1]);
            case "hang-on" ->
                client.on(words[1], GameData.class, (data) -> {
                    this.release.join();
                    this.heard.incrementAndGet();
                });
            case "watch" -> client.on("world.tick", WorldView.class, (view) -> view.within(0, 0, 1));
            // The reply comes after all that was pushed before it.
            case "entities" ->
                client.request("session.heartbeat", Map.of(), GameData.class)
                        .thenApply((reply) -> client.world().view().entities().size())
                        .join();
            case "failure" -> this.firstFailure.join();
            case "heard" -> {
                this.release.complete(null);
                yield this.heard.get();
            }
            default -> throw new IllegalArgumentException(words[0]);
        };
    }

    private static Object list(AsobiClient client, String collection) {
        try {
            return client.api().storage().list(collection).size();
        } catch (AsobiException ex) {
            return ex.getMessage();
        }
    }
}
