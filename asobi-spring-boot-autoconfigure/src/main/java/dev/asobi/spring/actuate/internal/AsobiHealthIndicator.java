package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.fleet.AsobiFleet;
import java.util.List;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Up when the service's client is ready and enough of each fleet is. With no sockets, or with an ops secret, it asks the server. */
public record AsobiHealthIndicator(Deployment deployment) implements HealthIndicator {

    private static final int MAX_LISTED_BOTS = 10;

    @Override
    public Health health() {
        Health.Builder health =
                Health.up().withDetail("url", this.deployment.server().toString());
        if (this.deployment.hasSockets()) {
            reportSockets(health);
        } else if (!this.deployment.isHttpOnly()) {
            health.unknown().withDetail("problem", "no client, fleet or ops secret is configured");
        }
        if (this.deployment.needsCheck()) {
            ServerCheck.Result result = this.deployment.check().result();
            // Sockets show by themselves whether the server can be reached.
            if (result.problem() != null && (result.isSecretRefused() || this.deployment.isHttpOnly())) {
                health.down().withDetail("problem", result.problem());
            }
        }
        return health.build();
    }

    private void reportSockets(Health.Builder health) {
        AsobiClient client = this.deployment.socketClient();
        if (client != null) {
            AsobiStatus status = client.status();
            health.withDetail("client", Report.of(client, status));
            if (status.problem() != null && !status.standby()) {
                health.down();
            }
        }
        Report fleets = new Report();
        this.deployment.fleets().all().forEach((fleet) -> fleets.put(fleet.name(), report(fleet, health)));
        if (!fleets.isEmpty()) {
            health.withDetail("fleets", fleets);
        }
    }

    private Report report(AsobiFleet fleet, Health.Builder health) {
        List<AsobiClient> bots = fleet.bots();
        Report notReady = new Report();
        int ready = 0;
        int standby = 0;
        for (AsobiClient bot : bots) {
            AsobiStatus status = bot.status();
            String problem = status.problem();
            if (problem == null) {
                ready++;
            } else if (status.standby()) {
                standby++;
            } else if (notReady.size() < MAX_LISTED_BOTS) {
                notReady.put(bot.name(), problem);
            }
        }
        double minReady = this.deployment.runtime().settings().minReady();
        if (!bots.isEmpty() && (double) (ready + standby) / bots.size() < minReady) {
            health.down();
        }
        return Report.of(fleet, bots.size(), ready)
                .with("standby", (standby > 0) ? standby : null)
                .with("notReady", notReady.isEmpty() ? null : notReady);
    }
}
