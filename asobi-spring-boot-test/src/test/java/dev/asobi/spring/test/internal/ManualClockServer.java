package dev.asobi.spring.test.internal;

import static org.awaitility.Awaitility.await;

import dev.asobi.spring.test.internal.game.Game;
import dev.asobi.spring.test.internal.net.Frame;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.rest.Extensions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A server on a manual clock, with the extension that the recorded server had. */
public final class ManualClockServer implements AutoCloseable {

    public static final String PASSWORD = "correct-horse";

    static final String OPS_SECRET = "OPS_SECRET";

    final ManualTimers clock = new ManualTimers();

    public final Backend backend;

    private final List<RawClient> peers = new ArrayList<>();

    private int players;

    public ManualClockServer(boolean limits) {
        this(limits, Game.builtIn(null));
    }

    public ManualClockServer(boolean limits, Game game) {
        Settings settings = new Settings();
        settings.limits = limits;
        settings.opsSecret = OPS_SECRET;
        settings.seed = 1L;
        settings.historySize = 0;
        this.backend = new Backend(settings, game, loop -> this.clock);
        this.backend.loop.run(this::installQuests);
        this.backend.start();
    }

    static List<JsonNode> recording(String name) {
        try (Stream<String> lines = Files.lines(Path.of("..", "fixtures", "recordings", name + ".jsonl"))) {
            return lines.map(RawClient::json).toList();
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }

    String register(String username) {
        return this.backend.loop.call(() -> this.backend.accounts.register(username, PASSWORD).id);
    }

    /** Registers a player, and returns its access token. */
    public String newToken() {
        String id = register("player" + ++this.players);
        return this.backend.loop.call(() -> this.backend.tokens.issue(id).accessToken());
    }

    public String playerOf(String token) {
        return this.backend.loop.call(() -> this.backend.tokens.playerOf(token));
    }

    public RawClient open() {
        RawClient peer = new RawClient(this.backend.url());
        this.peers.add(peer);
        return peer;
    }

    public RawClient connect(String token) {
        RawClient peer = RawClient.connected(this.backend.url(), token);
        this.peers.add(peer);
        return peer;
    }

    /** Drops a socket, and waits for the server to notice. */
    public void cut(RawClient peer) {
        int open = this.backend.loop.call(this.backend.sessions::sockets);
        peer.close();
        await().pollInterval(Duration.ofMillis(2))
                .until(() -> this.backend.loop.call(this.backend.sessions::sockets) < open);
    }

    public void advance(long millis) {
        advanceTo(this.clock.now() + millis);
    }

    void advanceTo(long time) {
        settle();
        this.backend.loop.run(() -> this.clock.advanceTo(time));
        settle();
    }

    void settle() {
        this.peers.forEach(RawClient::settle);
    }

    @Override
    public void close() {
        this.peers.forEach(RawClient::close);
        this.backend.close();
    }

    private void installQuests() {
        Extensions extensions = this.backend.extensions;
        Set<String> claimed = ConcurrentHashMap.newKeySet();
        extensions.addMethod("quests.echo", (playerId, params) -> params);
        extensions.addMethod("quests.slow", (playerId, params) -> Json.object("slept", params.path("ms")));
        extensions.addMethod("quests.claim", (playerId, params) -> {
            ObjectNode quest = Json.object("quest_key", params.required("quest_key"));
            if (!claimed.add(playerId + quest)) {
                throw new Refusal(409, "quests.already_claimed", "", "Claimed before.", quest);
            }
            ObjectNode event = Json.object("data", quest.put("reward", 100))
                    .put("event", "quests.completed")
                    .put("module", "quests");
            this.backend.loop.run(() -> this.backend.sessions.push(playerId, Frame.of("module.event", event)));
            return quest;
        });
        extensions.addAction(
                "GET",
                "quests",
                "summary",
                params -> Json.object("filter", params.path("filter")).put("active", 3));
        extensions.addAction("POST", "quests", "define", params -> Json.object("defined", params));
    }
}
