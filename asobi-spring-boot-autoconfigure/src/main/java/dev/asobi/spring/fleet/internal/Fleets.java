package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.ClientRuntime;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.fleet.BotRecognizer;
import dev.asobi.spring.support.internal.LogText;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.util.Assert;

/** The one implementation of {@link AsobiFleets}. */
public final class Fleets implements AsobiFleets {

    private final Map<String, ManagedFleet> byName = new LinkedHashMap<>();

    private final KnownBots known;

    public Fleets(List<FleetSpec> specs, ClientRuntime runtime, Supplier<List<BotRecognizer>> recognizers) {
        this.known = new KnownBots(recognizers);
        BotPlaces botPlaces = new BotPlaces(this.known, runtime.environment());
        specs.forEach((spec) -> this.byName.put(spec.name(), new ManagedFleet(spec, runtime, botPlaces)));
    }

    /** Returns the fleets that the library runs: none, when a test has replaced the bean. */
    public static List<ManagedFleet> managed(AsobiFleets fleets) {
        return (fleets instanceof Fleets ours) ? List.copyOf(ours.byName.values()) : List.of();
    }

    @Override
    public AsobiFleet get(String name) {
        ManagedFleet fleet = this.byName.get(name);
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
        return this.known.isBot(playerId);
    }
}
