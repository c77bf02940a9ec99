package dev.asobi.spring.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.test.TestPlayer;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpMethod;

class AsobiOpsTests {

    @AutoClose
    private final HttpFixture fixture = new HttpFixture();

    private final AsobiOps ops = this.fixture.ops();

    @Test
    void aStreamFetchesOnlyThePagesThatAreConsumed() {
        answerPage(null, 0, 200, 401);
        answerPage("2", 200, 200, 401);
        answerPage("3", 400, 1, 401);
        Iterator<ChannelSummary> rows =
                this.ops.chatChannels().search("room").stream().iterator();
        assertThat(this.fixture.requests()).isEmpty();
        for (int i = 0; i < 401; i++) {
            assertThat(rows.next().members()).isEqualTo(i);
            assertThat(this.fixture.requests()).hasSize(i / 200 + 1);
        }
        assertThat(rows.hasNext()).isFalse();
        assertThat(this.fixture.requests())
                .hasSize(3)
                .allSatisfy((request) -> assertThat(request.query()).containsEntry("q", "room"));
    }

    @Test
    void rowsThatNewOnesPushOntoALaterPageAreNotRepeated() {
        answerPage(null, 0, 0, 200, 400);
        // So many have arrived that the whole of this page is the first one again.
        answerPage("2", 200, 0, 200, 600);
        answerPage("3", 400, 180, 200, 620);
        answerPage("4", 600, 380, 20, 620);
        assertThat(this.ops.chatChannels().stream().map(ChannelSummary::members))
                .containsExactlyElementsOf(IntStream.range(0, 400).boxed().toList());
    }

    @Test
    void aPageDeeperThanTheServerServesFailsInsteadOfRepeating() {
        answerPage("502", 100_000, 200, 150_000);
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.ops.chatChannels().page(502, 200))
                .satisfies((ex) -> assertThat(ex.code()).isEqualTo("ops.page_out_of_reach"));
        answerPage("900", 100_000, 200, 150_000);
        assertThat(this.ops.chatChannels().page(900, 200).content()).isEmpty();
    }

    @Test
    void aFilterThatTheServerWouldIgnoreIsRefused() {
        OpsList<Player> players = this.ops.players();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> players.where("banned", true))
                .withMessage("This list has no filter 'banned': it has [guest]");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> players.where("guest", "yes"))
                .withMessageContaining("true or false");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> players.search(""))
                .withMessageContaining("1 to 64 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> players.search("遊".repeat(22)))
                .withMessageContaining("1 to 64 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.ops.listings().search("tonic"))
                .withMessageContaining("cannot be searched");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> players.page(0, 10))
                .withMessageContaining("from 1");
    }

    @Test
    void findsAndErasesAPlayer() {
        TestPlayer ada = this.fixture.server.newPlayer("ada", "correct-horse");
        this.fixture.server.newPlayer("bob", "correct-horse");
        OpsList<Player> players = this.ops.players();
        assertThat(players.search("ada").stream()).extracting(Player::id).containsExactly(ada.id());
        this.ops.erasePlayer(ada.id(), "ada");
        assertThat(players.stream()).extracting(Player::username).containsExactly("bob");
    }

    @Test
    void aFractionOfASecondNeverWidensAPurge() {
        this.fixture.next().body("{\"data\":{\"dry_run\":true}}").once();
        this.ops.previewGuestPurge(Duration.ofMillis(30));
        assertThat(this.fixture
                        .lastRequest()
                        .json()
                        .required("inactive_for_seconds")
                        .intValue())
                .isEqualTo(1);
    }

    @Test
    void aWrongSecretNamesThePropertyAndNotTheSecret() {
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> HttpFixture.ops(this.fixture.http, "hunter2").stats())
                .withMessageContaining("asobi.ops.secret")
                .withMessageNotContaining("hunter2")
                .satisfies((ex) -> assertThat(ex.code()).isEqualTo("forbidden"));
    }

    @Test
    void theQueryOfAnActionStaysText() {
        this.fixture.next().body("{}").once();
        this.ops.action(HttpMethod.GET, "quests", "summary", Map.of("a&{b}", "c=d+e", "top", 3));
        assertThat(this.fixture.lastRequest().query()).isEqualTo(Map.of("a&{b}", "c=d+e", "top", "3"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.ops.action(HttpMethod.GET, "quests", "summary", Map.of("keys", List.of("a"))))
                .withMessageContaining("'keys' is a list");
    }

    private void answerPage(@Nullable String number, int offset, int rows, int total) {
        answerPage(number, offset, offset, rows, total);
    }

    private void answerPage(@Nullable String number, int offset, int first, int rows, int total) {
        List<?> data = IntStream.range(first, first + rows)
                .mapToObj((i) -> Map.of("channel_id", "room:" + i, "members", i))
                .toList();
        this.fixture
                .server
                .stub((request) -> Objects.equals(request.query().get("page"), number))
                .json(Map.of("data", data, "page", Map.of("offset", offset, "limit", 200, "total", total)))
                .once();
    }
}
