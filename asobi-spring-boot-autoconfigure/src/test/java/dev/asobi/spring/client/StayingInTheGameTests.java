package dev.asobi.spring.client;

import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A client with default settings keeps its place and its view through refusals, drops and the binary wire's limits. */
class StayingInTheGameTests {

    private static final Duration SECOND = Duration.ofSeconds(1);

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime((builder) -> builder.game(Path.of("../fixtures/other-games")));

    private final EmbeddedAsobiServer server = this.clients.server();

    @ParameterizedTest(name = "{0}, stocked before the join: {1}")
    @CsvSource({"nested, false", "nested, true", "many, false", "many, true"})
    void theBinaryWireShowsAnEntityBesideOneThatItCannotCarry(String chest, boolean before) {
        Puppet keeper = this.server.puppet("keeper").enterWorld("depot");
        if (before) {
            send(keeper, Map.of("chest", chest, "add", "cart"));
        }
        AsobiClient client = this.clients.ready("asobi.join.world=depot", "asobi.wire=binary");
        // A zone that has turned to text tries binary again after a minute.
        this.server.advance(Duration.ofSeconds(70));
        if (!before) {
            send(keeper, Map.of("chest", chest, "add", "cart"));
        }
        for (int x = 1; x <= 20; x++) {
            send(keeper, Map.of("push", "cart"));
            assertThat(client.world().view().get("cart").orElseThrow().x()).isEqualTo(x);
        }
        assertThat(client.status().problem()).isNull();
    }

    @Test
    void slotsThatTheServerHasDealtAfreshMoveNoOtherEntity() {
        Puppet keeper = this.server.puppet("keeper").enterWorld("depot");
        AsobiClient client = this.clients.ready("asobi.join.world=depot", "asobi.wire=binary");
        for (String id : List.of("wagon", "cart", "barrow")) {
            send(keeper, Map.of("add", id));
        }
        keeper.input(Map.of("chest", "nested"));
        for (int tick = 0; tick < 20; tick++) {
            keeper.input(Map.of("push", "chest"));
            this.server.advance(Duration.ofMillis(50));
        }
        send(keeper, Map.of("remove", "chest"));
        this.server.advance(Duration.ofSeconds(70));
        send(keeper, Map.of("push", "barrow"));
        client.world()
                .view()
                .entities()
                .forEach((entity) -> assertThat(entity.x())
                        .as(entity.id())
                        .isEqualTo(keeper.entity(entity.id()).path("x").asDouble()));
        assertThat(this.server.state().joins()).as("a resync was enough").isEqualTo(2);
    }

    private void send(Puppet puppet, Map<String, ?> input) {
        puppet.input(input);
        this.server.advance(SECOND);
    }

    @Test
    void aTakenSeatIsGivenUpAtOnceForAnotherMatch() {
        AsobiClient client = this.clients.ready("asobi.join.match=pair");
        String match = fill(client);
        client.disconnect();
        this.server.advance(SECOND);
        this.server.puppet("intruder").joinMatch(match);
        client.connect();
        this.server.advance(Duration.ofSeconds(2));
        assertThat(this.server.state().matchOf(client.playerId())).isPresent().isNotEqualTo(Optional.of(match));
        assertThat(this.server.state().refusals("match_full")).isOne();
    }

    @Test
    void aSeatThatItsOldSocketHoldsIsTakenOnceThatHasGone() {
        AsobiClient client = this.clients.ready("asobi.join.match=pair");
        String match = fill(client);
        this.server.advanceUntil(
                Clients.returned(client, () -> this.server.faults().goSilent(client.playerId())),
                Duration.ofSeconds(65));
        assertThat(client.status().place().id()).isEqualTo(match);
        assertThat(this.server.state().refusals("match_full")).isOne();
        assertThat(this.server.state().refusals("join_rate_limited")).isZero();
    }

    private String fill(AsobiClient client) {
        String match = client.status().place().id();
        List.of("ann", "bob", "cat").forEach((name) -> this.server.puppet(name).joinMatch(match));
        return match;
    }

    @ParameterizedTest(name = "{0}, {1} s into the limiter''s minute")
    @CsvSource({"match, 0", "match, 20", "match, 40", "match, 57", "queue, 0", "queue, 20", "queue, 40", "queue, 57"})
    void aRefusedBotKeepsTheGamesReasonAndStaysWithinTheJoinLimit(String way, int offset) {
        this.server.advance(Duration.ofSeconds(offset));
        AsobiClient client = this.clients.client(List.of(), "asobi.join." + way + "=gated");
        this.server.advance(Duration.ofSeconds(5));
        for (int look = 0; look < 120; look++) {
            assertThat(client.status().problem()).contains("wrong_code");
            this.server.advance(Duration.ofSeconds(5));
        }
        assertThat(this.server.state().refusals("join_rate_limited")).isZero();
        assertThat(this.server.state().refusals("join_refused")).isGreaterThan(10);
    }

    @ParameterizedTest
    @CsvSource({"match=pair, 2", "world=held, 16"})
    void aSeatElsewhereIsNotTakenForOneInTheMatchThatRefused(String earlier, int seconds) {
        AsobiClient client = this.clients.ready("asobi.join." + earlier);
        this.server.puppet("partner").enterMatch("pair");
        List<String> matched = new ArrayList<>();
        client.on("match.matched", Matched.class, (event) -> matched.add(event.matchId()));
        result(client.match().queue("gated"));
        this.server.advanceUntil(() -> !matched.isEmpty(), Duration.ofSeconds(5));
        this.server.advance(Duration.ofSeconds(seconds));
        assertThat(this.server.state().refusals("join_refused"))
                .as("the client has learnt of the refusal")
                .isPositive();
        assertThat(client.status().place().id()).isNotEqualTo(matched.get(0));
    }
}
