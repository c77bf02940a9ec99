package dev.asobi.spring.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A large fleet changes hands while the server's limits are on, and so are the client's defaults. */
@Tag("slow")
@Tag("long-run")
class LargeHandoverTests {

    @RegisterExtension
    final Clients clients = new Clients((builder) -> builder.virtualTime(true));

    @ParameterizedTest
    @ValueSource(strings = {"join.world=meadow_ttl", "populate.world=meadow"})
    void twoHundredBotsKeepTheirSeatsAndHandleEachMessageOnce(String place) {
        String[] properties = {
            "asobi.limits.connects=55",
            "asobi.limits.logins=4.5",
            "asobi.limits.registrations=2.7",
            "asobi.fleets.npcs.size=200",
            "asobi.fleets.npcs." + place,
            place.startsWith("populate") ? "asobi.fleets.npcs.populate.per-world=200" : "asobi.exclusive=true"
        };
        EmbeddedAsobiServer server = this.clients.server();
        Puppet person = server.puppet("ada").enterWorld(place.substring(place.indexOf('=') + 1));
        Replica old = new Replica(this.clients, properties);
        old.fleet().awaitReady(Duration.ofMinutes(5));
        server.advance(Duration.ofSeconds(5));
        List<String> players =
                old.fleet().bots().stream().map(AsobiClient::playerId).toList();
        List<String> asked = new ArrayList<>();

        Replica next = new Replica(this.clients, properties);
        for (int i = 0; i < 600; i++) {
            asked.add("question " + i);
            person.direct(players.get(i * 7 % players.size()), asked.get(i));
            server.advance(Duration.ofMillis(250));
            assertThat(players).allMatch((id) -> server.state().worldOf(id).isPresent());
        }

        assertThat(next.isReady()).isTrue();
        assertThat(old.isStandby()).isTrue();
        assertThat(Stream.concat(old.handled.stream(), next.handled.stream()))
                .containsExactlyInAnyOrderElementsOf(asked);
    }
}
