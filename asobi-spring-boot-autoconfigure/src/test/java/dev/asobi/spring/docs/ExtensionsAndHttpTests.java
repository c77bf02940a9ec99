package dev.asobi.spring.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.extension.AsobiExtensions;
import dev.asobi.spring.extension.AsobiMethod;
import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.ops.AsobiAction;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsExtension;
import dev.asobi.spring.ops.GuestPurge;
import dev.asobi.spring.ops.OpsPage;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ReceivedRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.web.bind.annotation.RequestMethod;

/** Runs the examples of docs/extensions-and-http.md. */
class ExtensionsAndHttpTests {

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().opsSecret(HttpFixture.SECRET).start();

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(AsobiAutoConfiguration.class, AsobiOpsAutoConfiguration.class))
            .withPropertyValues("asobi.url=" + this.server.url(), "asobi.ops.secret=" + HttpFixture.SECRET);

    @Test
    void claimsAsAPlayer() {
        this.server.rpc(
                "quests.claim",
                (call) -> Map.of("quest_key", call.params().path("quest_key").asString(), "reward", 100));
        String token = this.server.newPlayer().accessToken();
        this.runner.run((context) -> assertThat(claimFor(context.getBean(AsobiClientFactory.class), token))
                .isEqualTo(new Reward("first_win", 100)));
    }

    @Test
    void levelsUp() {
        this.server
                .stub((request) -> request.path().equals("/api/v1/saves/main"))
                .body("""
                {"id":"s","player_id":"p","slot":"main","data":{"level":7,"highScore":9000},"version":1,
                 "updated_at":"2026-12-25T16:41:13Z"}""")
                .always();
        String token = this.server.newPlayer().accessToken();
        this.runner.run(
                (context) -> levelUp(context.getBean(AsobiClientFactory.class).as(token)));
        assertThat(this.server.traffic().requests())
                .last()
                .extracting(ReceivedRequest::body)
                .isEqualTo("{\"data\":{\"level\":8,\"highScore\":9000},\"version\":1}");
    }

    @Test
    void operates() {
        this.server.opsAction("GET", "quests", "summary", (params) -> Map.of("active", 3));
        this.server.newPlayer("ada", "correct-horse");
        this.runner.run((context) -> {
            AsobiOps ops = context.getBean(AsobiOps.class);
            assertThat(ops.extension(QuestAdmin.class).summary("daily").active())
                    .isEqualTo(3);
            assertThat(find(ops).content()).extracting(Player::username).containsExactly("ada");
            assertThat(guests(ops)).isEmpty();
        });
    }

    Reward claimFor(AsobiClientFactory clients, String accessToken) {
        return AsobiExtensions.bind(Quests.class, clients.as(accessToken)).claim("first_win");
    }

    void levelUp(AsobiClient client) {
        client.api().saves().update("main", Progress.class, (old) -> new Progress(old.level() + 1));
    }

    OpsPage<Player> find(AsobiOps ops) {
        return ops.players().search("ada").sortBy("username").page(1, 20);
    }

    List<String> guests(AsobiOps ops) {
        return ops.players().where("guest", true).stream().map(Player::id).toList();
    }

    void purge(AsobiOps ops) {
        Duration inactive = Duration.ofDays(90);
        GuestPurge preview = ops.previewGuestPurge(inactive);
        ops.purgeGuests(inactive, preview.matched());
    }

    record Progress(int level) {}

    @AsobiExtension("quests")
    interface Quests {

        Reward claim(String questKey);

        @AsobiMethod("claim")
        CompletableFuture<Reward> claimLater(String questKey);
    }

    record Reward(String questKey, int reward) {}

    record Summary(int active) {}

    @AsobiOpsExtension("quests")
    interface QuestAdmin {

        void define(String key, int goal);

        @AsobiAction(method = RequestMethod.GET)
        Summary summary(String filter);
    }
}
