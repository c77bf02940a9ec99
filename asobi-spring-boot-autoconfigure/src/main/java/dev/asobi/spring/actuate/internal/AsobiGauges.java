package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.support.internal.ClientGroup;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Registers the gauges, which read the clients when scraped and so cost nothing in between. */
public record AsobiGauges(MeterRegistry registry, Deployment deployment) {

    public void register() {
        if (this.deployment.needsCheck()) {
            ServerCheck check = this.deployment.check();
            gauge(AsobiMeter.SERVER_UP, () -> (check.result().problem() == null) ? 1 : 0, ClientGroup.DEFAULT);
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
                    count(clients, (client) -> client.state() == state),
                    group,
                    Report.lowerCase(state));
        }
        gauge(AsobiMeter.EVENTS_WAITING, sum(clients, AsobiGauges::waitingEvents), group);
        gauge(AsobiMeter.STANDBY, count(clients, (client) -> client.status().standby()), group);
        gauge(AsobiMeter.READY, count(clients, (client) -> client.status().ready()), group);
        gauge(AsobiMeter.ACK_PENDING, sum(clients, (client) -> client.status().pendingInputs()), group);
        Supplier<Number> oldest = () -> clients.get().stream()
                .mapToLong((client) -> client.status().oldestInput().toNanos())
                .max()
                .orElse(0);
        TimeGauge.builder(AsobiMeter.ACK_OLDEST.id(), oldest, TimeUnit.NANOSECONDS)
                .description(AsobiMeter.ACK_OLDEST.description())
                .tags(AsobiMeter.ACK_OLDEST.tags(this.deployment.runtime().beans(), group))
                .register(this.registry);
    }

    private static long waitingEvents(AsobiClient client) {
        return (client instanceof DefaultAsobiClient actual) ? actual.runner().waitingEvents() : 0;
    }

    private static Supplier<Number> count(Supplier<List<AsobiClient>> clients, Predicate<AsobiClient> test) {
        return sum(clients, (client) -> test.test(client) ? 1 : 0);
    }

    private static Supplier<Number> sum(Supplier<List<AsobiClient>> clients, ToLongFunction<AsobiClient> value) {
        return () -> clients.get().stream().mapToLong(value).sum();
    }

    private void gauge(AsobiMeter meter, Supplier<Number> value, String group, String... tags) {
        Gauge.builder(meter.id(), value)
                .description(meter.description())
                .tags(meter.tags(this.deployment.runtime().beans(), group, tags))
                .register(this.registry);
    }
}
