package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiFleets}. */
public final class DefaultAsobiFleets implements AsobiFleets {

    private final Map<String, DefaultAsobiFleet> byName = new LinkedHashMap<>();

    private final LocalBots localBots;

    public DefaultAsobiFleets(List<FleetSpec> specs, ServerRuntime runtime, Supplier<List<BotRecognizer>> recognizers) {
        this.localBots = new LocalBots(recognizers, runtime.environment());
        specs.forEach((spec) -> this.byName.put(spec.name(), new DefaultAsobiFleet(spec, runtime, this.localBots)));
    }

    /** Returns the fleets that the library runs: none, when a test has replaced the bean. */
    public static List<DefaultAsobiFleet> managed(AsobiFleets fleets) {
        return (fleets instanceof DefaultAsobiFleets ours) ? List.copyOf(ours.byName.values()) : List.of();
    }

    @Override
    public AsobiFleet get(String name) {
        DefaultAsobiFleet fleet = this.byName.get(name);
        Assert.notNull(
                fleet,
                () -> "There is no fleet '%s' under asobi.fleets, which has %s"
                        .formatted(LogText.of(name), this.byName.isEmpty() ? "none" : this.byName.keySet()));
        return fleet;
    }

    @Override
    public List<AsobiFleet> all() {
        return List.copyOf(this.byName.values());
    }

    @Override
    public boolean isBot(String playerId) {
        return this.localBots.isBot(playerId);
    }
}
