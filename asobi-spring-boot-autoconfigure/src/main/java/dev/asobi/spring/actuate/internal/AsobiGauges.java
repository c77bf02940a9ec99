package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStatus;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Registers the gauges, which read the clients when scraped and so cost nothing in between. */
public final class AsobiGauges {

    private final MeterRegistry registry;

    private final Deployment deployment;

    private final Tags server;

    public AsobiGauges(MeterRegistry registry, ServerBeans server) {
        this.registry = registry;
        this.deployment = Objects.requireNonNull(server.own(Deployment.class));
        this.server = GroupMeters.tagsOf(server);
    }

    public void register() {
        if (this.deployment.needsCheck()) {
            gauge(
                    AsobiMeter.SERVER_UP,
                    () -> (this.deployment.check().result().problem() == null) ? 1 : 0,
                    ClientGroup.DEFAULT);
        }
        AsobiClient client = this.deployment.socketClient();
        if (client != null) {
            register(ClientGroup.DEFAULT, () -> List.of(client));
        }
        this.deployment.fleets().all().forEach((fleet) -> register(fleet.name(), fleet::bots));
        DefaultAsobiFleets.managed(this.deployment.fleets())
                .forEach((fleet) -> gauge(AsobiMeter.FLEET_LEASED, fleet::leasedCount, fleet.name()));
    }

    private void register(String group, Supplier<List<AsobiClient>> clients) {
        for (AsobiState state : AsobiState.values()) {
            gauge(
                    AsobiMeter.CONNECTIONS,
                    () -> clients.get().stream()
                            .filter((client) -> client.state() == state)
                            .count(),
                    group,
                    ClientReport.lowerCase(state));
        }
        gauge(
                AsobiMeter.EVENTS_WAITING,
                () -> clients.get().stream()
                        .mapToLong((client) -> (client instanceof DefaultAsobiClient actual)
                                ? actual.runner().waitingEvents()
                                : 0)
                        .sum(),
                group);
        Supplier<Stream<AsobiStatus>> statuses = () -> clients.get().stream().map(AsobiClient::status);
        gauge(
                AsobiMeter.STANDBY,
                () -> statuses.get().filter(AsobiStatus::standby).count(),
                group);
        gauge(AsobiMeter.READY, () -> statuses.get().filter(AsobiStatus::ready).count(), group);
        gauge(
                AsobiMeter.ACK_PENDING,
                () -> statuses.get().mapToLong(AsobiStatus::pendingInputs).sum(),
                group);
        TimeGauge.builder(
                        AsobiMeter.ACK_OLDEST.id(),
                        () -> statuses.get()
                                .mapToLong((status) -> status.oldestInput().toNanos())
                                .max()
                                .orElse(0),
                        TimeUnit.NANOSECONDS)
                .description(AsobiMeter.ACK_OLDEST.description())
                .tags(AsobiMeter.ACK_OLDEST.tags(group))
                .tags(this.server)
                .register(this.registry);
    }

    private void gauge(AsobiMeter meter, Supplier<Number> value, String group, String... tags) {
        Gauge.builder(meter.id(), value)
                .description(meter.description())
                .tags(meter.tags(group, tags))
                .tags(this.server)
                .register(this.registry);
    }
}
