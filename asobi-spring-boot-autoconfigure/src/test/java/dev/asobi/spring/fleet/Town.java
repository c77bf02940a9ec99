package dev.asobi.spring.fleet;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Puppet;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.context.ConfigurableApplicationContext;

/** A server with the modes of {@code games/company} in virtual time, and the fleets that a test starts on it. */
final class Town implements AfterEachCallback {

    private final Clients clients;

    private final List<ConfigurableApplicationContext> applications = new ArrayList<>();

    Town(long seed) {
        this.clients = Clients.inVirtualTime((builder) -> builder.game(Path.of("src/test/resources/games/company"))
                .opsSecret("sesame")
                .seed(seed));
    }

    EmbeddedAsobiServer server() {
        return this.clients.server();
    }

    AsobiFleet start(String... properties) {
        return start(List.of(), properties);
    }

    /** Starts the fleet {@code extras}, whose properties are given without their prefix, and waits for every fleet. */
    AsobiFleet start(List<Class<?>> beans, String... properties) {
        this.applications.add(this.clients.start(
                beans,
                Stream.concat(Stream.of("asobi.ops.secret=sesame", "secret=town-secret"), Stream.of(properties))
                        .map((property) -> property.startsWith("asobi.") ? property : "asobi.fleets.extras." + property)
                        .toArray(String[]::new)));
        fleets().all().forEach((fleet) -> fleet.awaitReady(Duration.ofSeconds(30)));
        return fleets().get("extras");
    }

    /** Returns the application that was started last. */
    ConfigurableApplicationContext application() {
        return this.applications.get(this.applications.size() - 1);
    }

    AsobiFleets fleets() {
        return application().getBean(AsobiFleets.class);
    }

    Puppet person(String name) {
        return server().puppet(name);
    }

    void pass(double seconds) {
        this.clients.pass(seconds);
    }

    void within(int seconds, BooleanSupplier condition) {
        this.clients.within(seconds, condition);
    }

    /** Returns the world or match that the server has a player in. */
    Optional<String> placeOf(String playerId) {
        return server().state().worldOf(playerId).or(() -> server().state().matchOf(playerId));
    }

    /** Returns the names of the bots that the server has in a person's world or match. */
    List<String> botsWith(Puppet person) {
        Optional<String> place = placeOf(person.id());
        return bots().filter(
                        (bot) -> place.isPresent() && placeOf(bot.playerId()).equals(place))
                .map(AsobiClient::name)
                .toList();
    }

    long busyBots() {
        return bots().filter((bot) -> placeOf(bot.playerId()).isPresent()
                        || server().state().queuedPlayers().contains(bot.playerId()))
                .count();
    }

    private Stream<AsobiClient> bots() {
        return this.applications.stream()
                .flatMap((application) -> application.getBean(AsobiFleets.class).all().stream())
                .flatMap((fleet) -> fleet.bots().stream());
    }

    MeterRegistry meters() {
        return application().getBean(MeterRegistry.class);
    }

    double leased() {
        return meters().get("asobi.fleet.leased")
                .tag("client", "extras")
                .gauge()
                .value();
    }

    double count(String meter, String policy) {
        return meters().get(meter)
                .tags("client", "extras", "policy", policy)
                .counter()
                .count();
    }

    @Override
    public void afterEach(ExtensionContext context) throws Exception {
        this.clients.afterEach(context);
    }
}
