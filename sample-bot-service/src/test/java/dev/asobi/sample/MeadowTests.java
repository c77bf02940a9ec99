package dev.asobi.sample;

import static dev.asobi.sample.RunningSample.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The sample with no configuration but a smaller flock. */
class MeadowTests {

    private static final String QUEST = "{\"key\":\"daily\",\"goal\":3}";

    @AutoClose
    private static RunningSample sample;

    @BeforeAll
    static void start() {
        sample = new RunningSample(Map.of("asobi.fleets.wolves.size", "2", "asobi.fleets.sheep.size", "6"));
    }

    @BeforeEach
    void awaitHealth() {
        sample.awaitHealth();
    }

    @Test
    void staysOnLoopbackAndLiftsTheAddressLimits() {
        assertThat(sample.property("server.address")).isEqualTo("127.0.0.1");
        assertThat(sample.manage("/actuator/asobi").json().path("url").asString())
                .isEqualTo(server().url());
        assertThat(Stream.of("connects", "logins", "registrations", "requests"))
                .allSatisfy((limit) ->
                        assertThat(sample.property("asobi.limits." + limit)).isEqualTo("0"));
        assertThat(server().state().registrations()).isGreaterThanOrEqualTo(9);
        assertThat(server().state().refusals())
                .doesNotContainKeys("http_rate_limited", "rate_limited", "crossing_rate_limited");
    }

    @Test
    void itsClientWalksHearsTicksAndIsAcknowledged() {
        double acks = sample.count("asobi.ack.lag?tag=client:default");
        double updates = sample.count("sample.entity.updates");
        AsobiClient client = sample.bean(AsobiClient.class);
        GameEntity before = await().atMost(PATIENCE)
                .until(() -> client.world().view().self(), Optional::isPresent)
                .orElseThrow();
        await().atMost(PATIENCE).untilAsserted(() -> {
            assertThat(client.world().view().self().orElseThrow().distanceTo(before))
                    .isGreaterThan(5);
            assertThat(sample.count("asobi.ack.lag?tag=client:default")).isGreaterThan(acks);
            assertThat(sample.count("sample.entity.updates")).isGreaterThan(updates);
        });
        assertThat(sample.manage("/actuator/prometheus").text())
                .contains("asobi_ack_lag_seconds_count{client=\"wolves\"}");
    }

    @Test
    void everyoneTakesItsRoleAgainInTheNextWorld() {
        awaitRoles();
        AsobiClient client = sample.bean(AsobiClient.class);
        String world = server().state().worldOf(client.playerId()).orElseThrow();
        server().restart();
        await().atMost(PATIENCE)
                .until(
                        client::status,
                        (status) -> status.ready()
                                && status.place() != null
                                && !world.equals(status.place().id()));
        awaitRoles();
    }

    @Test
    @Tag("slow")
    void aWolfRunsDownASheepThatStandsStill() {
        sample.bean(AsobiFleets.class).get("sheep").resize(0);
        try (AsobiClient decoy = visitor(Map.of("x", 300, "y", 200, "set", Map.of("role", "sheep")))) {
            await().atMost(PATIENCE)
                    .until(() -> decoy.world()
                            .view()
                            .self()
                            .filter((self) -> self.y() == 200)
                            .isPresent());
            await().atMost(PATIENCE)
                    .until(() -> decoy.world().view().within(12).stream()
                            .anyMatch((other) -> "wolf".equals(other.text("role"))));
        } finally {
            sample.bean(AsobiFleets.class).get("sheep").resize(6);
        }
    }

    @Test
    void theSceneCarriesAnyNameAsItWasWritten() {
        String name = "<img src=x onerror=alert(1)> \"遊び\"";
        try (AsobiClient visitor = visitor(Map.of("set", Map.of("name", name, "role", List.of(7))))) {
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(scene("figures")).anySatisfy((figure) -> {
                        assertThat(figure.path("id").asString()).isEqualTo(visitor.playerId());
                        assertThat(figure.path("name").asString()).isEqualTo(name);
                        assertThat(figure.path("role").isNull()).isTrue();
                    }));
        }
    }

    @Test
    void theSceneCountsWhoIsReady() {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(scene("groups"))
                        .allMatch((group) -> group.path("totalLagMs").asDouble() > 0)
                        .extracting((group) -> "%s %s/%s"
                                .formatted(group.path("name").asString(), group.path("ready"), group.path("size")))
                        .containsExactlyInAnyOrder("default 1/1", "wolves 2/2", "sheep 6/6"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/scene.js", "/field.js", "/style.css"})
    void thePageNamesNoOtherHostAndWritesNoMarkup(String path) {
        RunningSample.Answer file = sample.get(path);
        assertThat(file.status()).isEqualTo(200);
        assertThat(file.text()).doesNotContain("://", "innerHTML", "outerHTML", "insertAdjacentHTML");
    }

    @Test
    void theShepherdDefinesAQuestAndEachPlayerClaimsItOnce() {
        assertThat(sample.postAs(sample.shepherdsToken(), "/admin/quests", QUEST))
                .isEqualTo(new RunningSample.Answer(201, QUEST));
        String ada = server().newPlayer().accessToken();
        assertThat(claim(ada)).isEqualTo(new RunningSample.Answer(200, "{\"questKey\":\"daily\",\"reward\":100}"));
        RunningSample.Answer again = claim(ada);
        assertThat(again.status()).isEqualTo(409);
        assertThat(again.json().path("code").asString()).isEqualTo("quests.already_claimed");
        assertThat(claim(server().newPlayer().accessToken()).status()).isEqualTo(200);
    }

    @Test
    void badAdminRequestsAreRefused() {
        String player = server().newPlayer().accessToken();
        assertThat(sample.post("/admin/claims", "{}").status()).isEqualTo(401);
        assertThat(sample.post("/admin/quests", QUEST).status()).isEqualTo(401);
        assertThat(claim("nonsense").status()).isEqualTo(401);
        assertThat(sample.postAs(player, "/admin/quests", QUEST).status()).isEqualTo(403);
        assertThat(sample.postAs(player, "/admin/claims", "{}").summary()).isEqualTo("400 Give a questKey");
        String shepherd = sample.shepherdsToken();
        assertThat(sample.postAs(shepherd, "/admin/quests", "{\"key\":\"a\",\"goal\":0}")
                        .summary())
                .startsWith("400 Give a key");
        assertThat(sample.postAs(shepherd, "/admin/quests", "{").status()).isEqualTo(400);
    }

    private static RunningSample.Answer claim(String token) {
        return sample.postAs(token, "/admin/claims", "{\"questKey\":\"daily\"}");
    }

    private static AsobiClient visitor(Map<String, Object> input) {
        AsobiClient visitor = sample.bean(AsobiClientFactory.class)
                .create(AsobiCredentials.token(server().newPlayer().accessToken()));
        visitor.connect().join();
        visitor.world().findOrCreate("meadow").join();
        await().atMost(PATIENCE).until(() -> visitor.world().view().self().isPresent());
        visitor.world().input(input);
        return visitor;
    }

    private static void awaitRoles() {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(scene("figures").stream()
                                .collect(Collectors.groupingBy(
                                        (figure) -> figure.path("role").asString(), Collectors.counting())))
                        .isEqualTo(Map.of("shepherd", 1L, "wolf", 2L, "sheep", 6L)));
    }

    private static List<JsonNode> scene(String part) {
        return sample.get("/scene").json().path(part).valueStream().toList();
    }

    private static EmbeddedAsobiServer server() {
        return sample.bean(EmbeddedAsobiServer.class);
    }
}
