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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.springframework.web.service.annotation.GetExchange;

/** The program that {@link SmallHeapTests} runs: a client with default limits, which answers each line of its input. */
final class SmallHeapClient {

    static final String ANSWER = "Answer: ";

    private final CompletableFuture<Void> release = new CompletableFuture<>();

    private final CompletableFuture<String> firstFailure = new CompletableFuture<>();

    private final List<AsobiClient> bots = new ArrayList<>();

    private final AtomicInteger heard = new AtomicInteger();

    public static void main(String[] args) throws IOException {
        new SmallHeapClient().run(args[0]);
    }

    private void run(String url) throws IOException {
        try (AsobiServer server = AsobiServer.builder(url)
                .credentials(AsobiCredentials.password("small-heap", "correct-horse-battery")
                        .orRegister())
                .property("asobi.limits.connects", 0)
                .property("asobi.limits.logins", 0)
                .property("asobi.limits.registrations", 0)
                .bean(AsobiErrorHandler.class, (client, topic, ex) -> this.firstFailure.complete(ex.getMessage()))
                .build()) {
            server.start();
            BufferedReader commands = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
            for (String command; (command = commands.readLine()) != null; ) {
                System.out.println(ANSWER + answer(server, command.split(" ", -1)));
            }
            this.release.complete(null);
        }
    }

    private Object answer(AsobiServer server, String... words) {
        AsobiClient client = server.client();
        return switch (words[0]) {
            case "join" ->
                client.world()
                        .findOrCreate("meadow")
                        .thenApply((world) -> client.playerId())
                        .join();
            case "list" -> attempt(() -> client.api().storage().list(words[1]).size());
            case "rpc" ->
                attempt(() -> client.api().rpc(words[1], Map.of(), Map.class).size());
            case "route" -> attempt(() -> client.api().routes(Maps.class).map().size());
            case "slow-bot" -> slowBot(server, words[1]);
            case "sync-bots" -> {
                this.bots.forEach((bot) -> bot.request("session.heartbeat", Map.of(), GameData.class)
                        .join());
                yield this.bots.size();
            }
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

    private String slowBot(AsobiServer server, String name) {
        AsobiClient bot = server.clients()
                .create(AsobiCredentials.password(name, "correct-horse-battery").orRegister());
        bot.on("map.drawn", GameData.class, (data) -> this.release.join());
        bot.connect().join();
        this.bots.add(bot);
        return bot.playerId();
    }

    private static Object attempt(Supplier<Object> call) {
        try {
            return call.get();
        } catch (AsobiException ex) {
            return ex.getMessage();
        }
    }

    interface Maps {

        @GetExchange("/api/v1/maps")
        Map<String, Object> map();
    }
}
