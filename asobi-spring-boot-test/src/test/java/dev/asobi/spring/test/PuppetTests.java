package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass(name = "virtual time: {0}")
@ValueSource(booleans = {true, false})
class PuppetTests {

    private static final Duration LIMIT = Duration.ofSeconds(30);

    @AutoClose
    private final EmbeddedAsobiServer server;

    private final Puppet ada;

    private final Puppet bob;

    PuppetTests(boolean virtualTime) {
        this.server = EmbeddedAsobiServer.builder().virtualTime(virtualTime).start();
        this.ada = this.server.puppet("ada");
        this.bob = this.server.puppet("bob");
    }

    @Test
    void walksAndSeesWhatIsNear() {
        this.bob.joinWorld(this.ada.enterWorld("meadow").worldId().orElseThrow());
        this.ada.input(Map.of("x", 500, "y", 310));
        this.server.advanceUntil(() -> this.bob.entity(this.ada.id()).path("x").asInt(0) == 500, LIMIT);
        assertThat(this.ada.self().path("y").asInt()).isEqualTo(310);
        assertThat(this.bob.entities()).containsOnlyKeys(this.ada.id(), this.bob.id());
        this.ada.input(Map.of("x", 900));
        this.server.advanceUntil(() -> this.bob.entity(this.ada.id()).isMissingNode(), LIMIT);
        assertThat(this.bob.leave().entities()).isEmpty();
        assertThat(this.server.state().worldOf(this.bob.id())).isEmpty();
    }

    @Test
    void queuesAndPlaysAMatch() {
        this.ada.queue("demo");
        this.bob.queue("demo");
        this.server.advanceUntil(() -> this.ada.matchState().has("players"), LIMIT);
        assertThat(this.ada.matchId()).isPresent().isEqualTo(this.bob.matchId());
        String x = "/players/" + this.ada.id() + "/x";
        double start = this.ada.matchState().at(x).asDouble();
        this.ada.input(Map.of("move_x", 1, "move_y", 0));
        this.server.advanceUntil(() -> this.bob.matchState().at(x).asDouble(0) > start, LIMIT);
    }

    @Test
    void joinsAMatchAndLeavesAQueue() {
        this.bob.joinMatch(this.ada.enterMatch("arena").matchId().orElseThrow());
        assertThat(this.server.state().matchOf(this.bob.id())).isEqualTo(this.ada.matchId());
        this.bob.leave().queue("party").leave();
        assertThat(this.server.state().queuedPlayers()).isEmpty();
    }

    @Test
    void chats() {
        String channel = "world:" + this.ada.enterWorld("meadow").worldId().orElseThrow();
        this.bob.enterWorld("meadow").joinChannel(channel);
        this.ada.joinChannel(channel).say(channel, "hello").direct(this.bob.id(), "psst");
        this.server.advanceUntil(() -> !this.bob.received("dm.message").isEmpty(), LIMIT);
        assertThat(this.bob.received("chat.message"))
                .map(message -> message.path("content").asString())
                .containsExactly("hello");
        assertThat(this.bob.received("dm.message"))
                .map(message -> message.path("content").asString())
                .containsExactly("psst");
    }

    @Test
    void callsAnExtension() {
        this.server.rpc("quests.echo", RpcCall::params);
        assertThat(this.ada
                        .request("rpc.call", Map.of("protocol", 1, "method", "quests.echo", "params", Map.of("n", 3)))
                        .at("/result/n")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void aRefusalThrowsWithItsReason() {
        assertThatIllegalStateException()
                .isThrownBy(() -> this.ada.enterWorld("medow"))
                .withMessageContainingAll("ada", "not_found");
        assertThatIllegalStateException()
                .isThrownBy(() -> this.ada.input(Map.of()))
                .withMessageContaining("no world or match");
        assertThatIllegalStateException()
                .isThrownBy(() -> this.ada.enterWorld("meadow").input(Map.of("set", "x".repeat(70_000))))
                .withMessageContaining("payload_too_large");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> this.server.puppet(this.server.newPlayer().username()))
                .withMessageContaining("taken");
    }

    @Test
    void staysAwayAfterAFaultUntilItConnects() {
        this.ada.enterWorld("meadow");
        this.server.restart();
        assertThat(this.ada.worldId()).isEmpty();
        assertThatIllegalStateException()
                .isThrownBy(() -> this.ada.enterWorld("meadow"))
                .withMessageContaining("connect()");
        assertThat(this.server.puppet("ada")).isSameAs(this.ada);
        assertThat(this.server.state().connectedPlayers()).containsExactly(this.ada.id());
        this.ada.disconnect();
        assertThat(this.server.state().connectedPlayers()).isEmpty();
    }
}
