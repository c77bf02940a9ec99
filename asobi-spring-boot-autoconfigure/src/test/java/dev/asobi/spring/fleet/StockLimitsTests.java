package dev.asobi.spring.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.Clients;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** The small form of the fleet figures in the docs: the server's limits are on, and so are the client's defaults. */
@ExtendWith(OutputCaptureExtension.class)
class StockLimitsTests {

    @RegisterExtension
    final Clients clients = new Clients((builder) -> builder.virtualTime(true));

    @Test
    void newBotsGetInThroughRoutineRefusalsWithNoWarning(CapturedOutput output) {
        AsobiFleet fleet = this.clients
                .start(
                        List.of(),
                        "asobi.limits.connects=55",
                        "asobi.limits.logins=4.5",
                        "asobi.limits.registrations=2.7",
                        "asobi.reconnect.max-attempts=1",
                        "asobi.fleets.wolves.size=8",
                        "asobi.fleets.wolves.secret=pack-secret",
                        "asobi.fleets.wolves.join.world=meadow")
                .getBean(AsobiFleet.class);
        fleet.awaitReady(Duration.ofSeconds(60));
        assertThat(this.clients.server().state().refusals("http_rate_limited")).isPositive();
        assertThat(this.clients.server().state().registrations()).isEqualTo(8);
        assertThat(output.getOut()).doesNotContain("WARN", "ERROR");
    }

    @Test
    void socketsClosedForTheirRateGoBackInLine(CapturedOutput output) {
        AsobiClientFactory factory =
                this.clients.start(List.of(), "asobi.reconnect.max-attempts=1").getBean(AsobiClientFactory.class);
        List<AsobiClient> players = Stream.generate(this.clients.server()::newPlayer)
                .limit(130)
                .map((player) -> factory.create(AsobiCredentials.token(player.accessToken())))
                .toList();
        players.stream().map(AsobiClient::connect).toList().forEach(Clients::result);
        assertThat(this.clients.server().state().refusals("connect_rate_limited"))
                .isPositive();
        assertThat(output.getOut()).doesNotContain("WARN", "ERROR");
    }
}
