package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.http.economy.AppleReceipt;
import dev.asobi.spring.http.economy.GoogleReceipt;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.http.players.ProfileUpdate;
import dev.asobi.spring.http.storage.StorageObject;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;

class HttpWireTests {

    private static final String PLAYER = """
            {"id":"p","username":"undefined","display_name":"undefined","avatar_url":"undefined",
             "metadata":{"title":"undefined"},"inserted_at":"2026-12-25T16:41:2Z","updated_at":1798216877048}""";

    @AutoClose
    private final HttpFixture fixture = new HttpFixture();

    private final AsobiApi api = this.fixture.api();

    @Test
    void sendsAnEmptyObjectOfKnownLengthAndOffersNoUpgrade() {
        this.fixture.next().body("{\"success\":true}").once();
        this.api.groups().join("g");
        assertThat(this.fixture.lastRequest().body()).isEqualTo("{}");
        assertThat(this.fixture.lastRequest().headers())
                .containsEntry("content-length", "2")
                .doesNotContainKeys("transfer-encoding", "upgrade", "http2-settings");
    }

    @Test
    void undefinedIsNullOnlyInTheServersOptionalFields() {
        record Profile(@Nullable String title) {}
        this.fixture.next().body(PLAYER).once();
        Player player = this.api.players().get("p");
        assertThat(player.displayName()).isNull();
        assertThat(player.username()).isEqualTo("undefined");
        assertThat(player.metadata().as(Profile.class).title()).isEqualTo("undefined");
        assertThat(player.insertedAt()).isEqualTo("2026-12-25T16:41:02Z");
        assertThat(player.updatedAt()).isEqualTo(Instant.ofEpochMilli(1798216877048L));
    }

    @Test
    void keepsAPathPrefixAndEscapesAQuery() {
        this.fixture.next().body("{\"worlds\":[]}").once();
        try (AsobiHttp http = this.fixture.client(
                this.fixture.server.url() + "/game/", Duration.ofSeconds(10), ObservationRegistry.NOOP)) {
            http.api(HttpFixture.tokens("token")).worlds().list("a+b &limit={1}#$1", null);
        }
        assertThat(this.fixture.lastRequest().path()).isEqualTo("/game/api/v1/worlds");
        assertThat(this.fixture.lastRequest().query()).isEqualTo(Map.of("mode", "a+b &limit={1}#$1"));
    }

    /** The server stores these spellings, so they can never change. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            room:a@b+c | room:a@b+c
            a/b        | a%2Fb
            a?b#c      | a%3Fb%23c
            a b        | a%20b
            .          | %7E.
            ..         | %7E..
            ~..        | ~..
            ...        | ...
            ..;        | ..%3B
            ../saves   | ..%2Fsaves
            %2E%2E     | %252E%252E
            {key}$1\\  | %7Bkey%7D$1%5C
            遊         | %E9%81%8A
            """)
    void aKeyIsOneSegmentAndReadsBackAsWritten(String key, String segment) {
        answerWith(segment, "{}");
        StorageObject stored = this.api.storage().put(key, key, Map.of());
        assertThat(this.fixture.lastRequest().path()).isEqualTo("/api/v1/storage/" + segment + "/" + segment);
        assertThat(stored.key()).isEqualTo(key);
        assertThat(stored.collection()).isEqualTo(key);
    }

    @ParameterizedTest
    @ValueSource(strings = {"100%", "a%2fb", "a%3Ab", "%FF", "%7Eada", "%7E"})
    void aKeyThatAnotherClientSpeltIsListedAsItIs(String segment) {
        answerWith(segment, "{}");
        assertThat(this.api.storage().get("c", "k").key()).isEqualTo(segment);
    }

    @Test
    @SuppressWarnings("NullAway")
    void anArgumentThatCanNeverBeSentIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.api.storage().get("c", ""))
                .withMessage("'key' must not be empty");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.api.storage().get("c", " ".repeat(86)))
                .withMessageContaining("258 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.api.saves().get("\uD83C"))
                .withMessageContaining("'slot' holds half");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.api.saves().put("main", null))
                .withMessage("'data' must not be null");
        assertThatIllegalArgumentException()
                .isThrownBy(() ->
                        this.api.players().update("p", ProfileUpdate.create().metadata("text")))
                .withMessageContaining("JSON object");
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.api.rpc("quests.echo", List.of(1)))
                .withMessageContaining("JSON object");
        assertThat(this.fixture.requests()).isEmpty();
    }

    /** The box is a stored format. */
    @ParameterizedTest
    @ValueSource(strings = {"\"hi\"", "\"42\"", "\"\"", "\"undefined\"", "null", "{\"$asobi_value_v1\":1}"})
    void aValueThatTheDatabaseWouldChangeIsBoxedAndReadsBack(String value) {
        String boxed = "{\"$asobi_value_v1\":" + value + "}";
        JsonNode tree = Exchange.JSON.readTree(value);
        Object argument = tree.isString() ? tree.stringValue() : tree;
        answerWith("k", boxed);
        assertThat(this.api.storage().put("c", "k", argument).value().json()).isEqualTo(tree);
        assertThat(this.fixture.lastRequest().body()).isEqualTo("{\"value\":" + boxed + "}");
        answerWith("k", boxed);
        assertThat(this.api.saves().put("k", argument).data().json()).isEqualTo(tree);
        assertThat(this.fixture.lastRequest().body()).isEqualTo("{\"data\":" + boxed + "}");
    }

    @Test
    void gameValuesFollowTheGamesMapperAndTheServersFieldsDoNot() {
        record Theme(String accentColour) {}
        AsobiJson json =
                new AsobiJson((builder) -> builder.propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE));
        try (AsobiHttp http = this.fixture.client(
                this.fixture.server.url(),
                json,
                Duration.ofSeconds(10),
                ObservationRegistry.NOOP,
                this.fixture.pacer(0))) {
            // A record is written after a read, for the spelling of its keys.
            answerWith("k", "{\"accent-colour\":\"red\"}");
            answerWith("k", "{\"accent-colour\":\"red\"}");
            StorageObject stored = http.api(HttpFixture.tokens("token"))
                    .storage()
                    .put("c", "k", new Theme("red"), StorageObject.Permission.PUBLIC, null);
            assertThat(this.fixture.lastRequest().body())
                    .isEqualTo("{\"value\":{\"accent-colour\":\"red\"},\"read_perm\":\"public\"}");
            assertThat(stored.value().as(Theme.class)).isEqualTo(new Theme("red"));
        }
    }

    /** These shapes come from the server's source: no recording has them. */
    @Test
    void readsRepliesThatNoRecordingHolds() {
        this.fixture.next().body("""
                {"order_id":"o","product_id":"undefined","purchase_time":"1798216877048","consumption_state":0,"valid":true}""").once();
        assertThat(this.api.purchases().verifyGoogle("p", "t"))
                .isEqualTo(new GoogleReceipt("o", null, Instant.ofEpochMilli(1798216877048L), 0, false, true, false));
        this.fixture.next().body("""
                {"transaction_id":"t","purchase_date":1000,"expires_date":"undefined","quantity":1,"duplicate":true}""").once();
        assertThat(this.api.purchases().verifyApple("a.b.c"))
                .isEqualTo(new AppleReceipt("t", null, null, null, 1, Instant.ofEpochSecond(1), null, false, true));
        this.fixture.next().body("""
                {"leaderboard_id":"b","player_id":"p","score":1.5e3,"sub_score":0,"rank":null,"updated_at":null}""").once();
        assertThat(this.api.leaderboards().submit("b", 1500.0).score()).isEqualByComparingTo("1500");
    }

    @Test
    void callsAreObservedByTemplateAndStatus() {
        SimpleMeterRegistry meters = new SimpleMeterRegistry();
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
        try (AsobiHttp http = this.fixture.client(this.fixture.server.url(), Duration.ofSeconds(10), observations)) {
            this.fixture.next().body(PLAYER).once();
            http.api(HttpFixture.tokens("token")).players().get("ada");
            this.fixture.next().status(404).once();
            assertThatExceptionOfType(AsobiException.class)
                    .isThrownBy(() -> HttpFixture.ops(http, "secret").player("ada"));
        }
        assertThat(meters.get("http.client.requests").timers())
                .extracting(
                        (timer) -> timer.getId().getTag("uri"),
                        (timer) -> timer.getId().getTag("status"))
                .containsExactlyInAnyOrder(
                        tuple("/api/v1/players/{playerId}", "200"), tuple("/api/v1/ops/players/{playerId}", "404"));
    }

    /** Answers as both a storage object and a save. */
    private void answerWith(String segment, String value) {
        this.fixture.next().body("""
                {"id":"i","player_id":"p","collection":"%1$s","key":"%1$s","slot":"%1$s","value":%2$s,"data":%2$s,"version":1,
                 "read_perm":"owner","write_perm":"owner","updated_at":"2026-12-25T16:41:22Z"}""".formatted(segment, value)).once();
    }
}
