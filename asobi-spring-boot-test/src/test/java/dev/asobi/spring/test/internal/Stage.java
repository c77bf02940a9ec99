package dev.asobi.spring.test.internal;

import static org.awaitility.Awaitility.await;

import dev.asobi.spring.test.internal.game.Game;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A server on a manual clock, with the extension that the recorded server had. */
final class Stage implements AutoCloseable {

    static final String PASSWORD = "correct-horse";

    static final String OPS_SECRET = "OPS_SECRET";

    final ManualTimers clock = new ManualTimers();

    final Backend backend;

    private final List<Peer> peers = new ArrayList<>();

    private int players;

    Stage(boolean limits) {
        this(limits, Game.builtIn(null));
    }

    Stage(boolean limits, Game game) {
        Settings settings = new Settings(
                0,
                limits,
                true,
                OPS_SECRET,
                true,
                true,
                Duration.ofHours(1),
                game,
                new SplittableRandom(1),
                Duration.ofSeconds(60),
                0);
        this.backend = new Backend(settings, loop -> this.clock);
        this.backend.run(this::installQuests);
        this.backend.start();
    }

    static List<JsonNode> recording(String name) {
        try (Stream<String> lines = Files.lines(Path.of("..", "fixtures", "recordings", name + ".jsonl"))) {
            return lines.map(Peer::json).toList();
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    String register(String username) {
        return this.backend.call(
                () -> this.backend.accounts().register(username, PASSWORD).id());
    }

    /** Registers a player, and returns its access token. */
    String newToken() {
        String id = register("player" + ++this.players);
        return this.backend.call(() -> this.backend.tokens().issue(id).accessToken());
    }

    String playerOf(String token) {
        return this.backend.call(() -> this.backend.tokens().playerOf(token));
    }

    Peer open() {
        Peer peer = new Peer(this.backend.url());
        this.peers.add(peer);
        return peer;
    }

    Peer connect(String token) {
        Peer peer = Peer.connected(this.backend.url(), token);
        this.peers.add(peer);
        return peer;
    }

    /** Drops a socket, and waits for the server to notice. */
    void cut(Peer peer) {
        int open = this.backend.call(this.backend.sessions()::sockets);
        peer.close();
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> this.backend.call(this.backend.sessions()::sockets) < open);
    }

    void advance(long millis) {
        advanceTo(this.clock.now() + millis);
    }

    void advanceTo(long time) {
        settle();
        this.backend.run(() -> this.clock.advanceTo(time));
        settle();
    }

    void settle() {
        this.peers.forEach(Peer::settle);
    }

    @Override
    public void close() {
        this.peers.forEach(Peer::close);
        this.backend.close();
    }

    private void installQuests() {
        Extensions extensions = this.backend.extensions();
        Set<String> claimed = ConcurrentHashMap.newKeySet();
        extensions.addMethod("quests.echo", (playerId, params) -> () -> params);
        extensions.addMethod("quests.slow", (playerId, params) -> () -> Json.object("slept", params.path("ms")));
        extensions.addMethod("quests.claim", (playerId, params) -> () -> {
            ObjectNode quest = Json.object("quest_key", params.required("quest_key"));
            if (!claimed.add(playerId + quest)) {
                throw new Refusal(409, "quests.already_claimed", "", "Claimed before.", quest);
            }
            ObjectNode event = Json.object("data", quest.put("reward", 100))
                    .put("event", "quests.completed")
                    .put("module", "quests");
            this.backend.run(() -> this.backend.sessions().push(playerId, Frame.of("module.event", event)));
            return quest;
        });
        extensions.addAction(
                "GET",
                "quests",
                "summary",
                params -> () -> Json.object("filter", params.path("filter")).put("active", 3));
        extensions.addAction("POST", "quests", "define", params -> () -> Json.object("defined", params));
    }
}
