package dev.asobi.spring.fleet;

import static dev.asobi.spring.client.Clients.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.Clients;
import dev.asobi.spring.support.StickyBalancer;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each node of a cluster has its own queue. Two servers behind a balancer stand in for one. */
class BackfillClusterTests {

    @Test
    void thePeopleOfEveryNodeGetThatNodesBots() throws IOException {
        try (Clients first = node();
                Clients second = node();
                StickyBalancer balancer = new StickyBalancer(port(first), port(second))) {
            AsobiFleet fleet = second.start(
                            List.of(),
                            "asobi.url=" + balancer.url(),
                            "asobi.ops.secret=sesame",
                            "asobi.fleets.extras.size=6",
                            "asobi.fleets.extras.secret=cluster-secret",
                            "asobi.fleets.extras.backfill.queue=party",
                            "asobi.fleets.extras.backfill.after=0s")
                    .getBean(AsobiFleet.class);
            fleet.awaitReady(Duration.ofSeconds(30));
            List<EmbeddedAsobiServer> nodes = List.of(first.server(), second.server());
            assertThat(nodes)
                    .allSatisfy((node) ->
                            assertThat(node.state().connectedPlayers()).hasSize(3));

            List<Puppet> people = nodes.stream()
                    .map((node) -> node.puppet("ada").queue("party"))
                    .toList();

            await().untilAsserted(() -> assertThat(people)
                    .allSatisfy((person) -> assertThat(person.matchId()).isPresent()));
        }
    }

    private static Clients node() {
        return new Clients((builder) -> builder.game(Path.of("src/test/resources/games/company"))
                .opsSecret("sesame")
                .addressLimits(false));
    }

    private static int port(Clients node) {
        return URI.create(node.server().url().toString()).getPort();
    }
}
