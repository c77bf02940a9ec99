package dev.asobi.spring.autoconfigure.internal.server;

import static dev.asobi.spring.autoconfigure.internal.config.InvalidAsobiPropertiesException.check;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.autoconfigure.internal.config.InvalidAsobiPropertiesException;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;

/** The factory of the beans of one server under {@code asobi.servers}. Its complaints name that server's properties. */
final class NamedServer implements AutoCloseable {

    private final ConfigurableApplicationContext context;

    private final ServerBeans beans;

    private final ServerAssembly assembly;

    NamedServer(String name, ConfigurableApplicationContext context, ServerBeans beans) {
        this.context = context;
        this.beans = beans.of(name);
        this.assembly = localizing(() -> {
            check(
                    this.beans.hasOwn(AsobiConnectionDetails.class)
                            || PropertyValues.isSet(context.getEnvironment(), this.beans.localize("asobi.url")),
                    "A further server has no default address, so it needs asobi.url",
                    "Set asobi.url");
            check(
                    !VirtualTime.isIn(context),
                    "Virtual time runs one server, which would take the calls meant for asobi.url",
                    "Test several servers in real time");
            return ServerAssembly.in(
                    context,
                    Objects.requireNonNull(NamedServersRegistrar.servers(context.getEnvironment())
                            .get(name)),
                    this.beans);
        });
    }

    AsobiServer server() {
        return new DefaultAsobiServer(
                this.assembly,
                () -> this.beans.own(AsobiClient.class),
                () -> part(AsobiClientFactory.class),
                () -> part(AsobiFleets.class),
                () -> this.beans.own(AsobiOps.class),
                () -> part(AsobiLifecycle.class));
    }

    AsobiClientFactory clients() {
        return localizing(this.assembly::newClientFactory);
    }

    AsobiFleets fleets() {
        return localizing(this.assembly::newFleets);
    }

    ServerRuntime runtime() {
        return localizing(this.assembly::runtime);
    }

    AsobiClient client() {
        return localizing(this.assembly::newClient);
    }

    @Nullable
    AsobiOps ops() {
        return localizing(() -> Optional.ofNullable(this.assembly.newOps())).orElse(null);
    }

    Deployment deployment() {
        return localizing(
                () -> this.assembly.newDeployment(this.beans.own(AsobiClient.class), part(AsobiFleets.class)));
    }

    AsobiLifecycle lifecycle() {
        return localizing(() -> this.assembly.newLifecycle(part(Deployment.class), this.context::isClosed));
    }

    private <T> T part(Class<T> type) {
        return Objects.requireNonNull(this.beans.own(type));
    }

    private <T> T localizing(Supplier<T> step) {
        try {
            return step.get();
        } catch (InvalidAsobiPropertiesException ex) {
            throw new InvalidAsobiPropertiesException(
                    this.beans.localize(ex.problem()), this.beans.localize(ex.action()));
        }
    }

    @Override
    public void close() {
        this.assembly.close();
    }
}
