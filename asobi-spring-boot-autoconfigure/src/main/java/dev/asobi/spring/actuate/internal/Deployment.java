package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.support.internal.net.ServerAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clients that the application runs on one server, once its own beans have decorated or replaced ours. The lifecycle
 * starts them, and Actuator reports on them.
 *
 * @param client the service's own client
 * @param operator whether it has an ops secret
 */
public record Deployment(
        @Nullable DefaultAsobiClient client,
        AsobiFleets fleets,
        boolean operator,
        ServerRuntime runtime,
        ServerCheck check) {

    public ServerAddress server() {
        return this.runtime.settings().address();
    }

    /** Returns the service's own client, if it has a socket. */
    public @Nullable DefaultAsobiClient socketClient() {
        return (this.client != null && this.client.hasSocket()) ? this.client : null;
    }

    /** Returns the bots of every fleet. */
    public List<AsobiClient> bots() {
        return this.fleets.all().stream()
                .flatMap((fleet) -> fleet.bots().stream())
                .toList();
    }

    /** Returns the service's own client, if it has a socket, and then the bots. */
    List<AsobiClient> socketClients() {
        return Stream.concat(Stream.ofNullable(socketClient()), bots().stream()).toList();
    }

    /** Says whether it depends on something that no socket would show. */
    boolean needsCheck() {
        return isHttpOnly() || this.check.hasSecret();
    }

    public boolean hasSockets() {
        return socketClient() != null || !this.fleets.all().isEmpty();
    }

    /** Says whether it talks to the server, but only over HTTP. */
    public boolean isHttpOnly() {
        return !hasSockets() && (this.client != null || this.operator);
    }
}
