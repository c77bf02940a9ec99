package dev.asobi.spring.actuate.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.support.internal.net.ServerAddress;
import java.util.HashMap;
import java.util.Map;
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

    /** Returns the names of the clients that have signed in. */
    Map<String, String> namesByPlayerId() {
        Map<String, String> names = new HashMap<>();
        Stream.concat(
                        Stream.ofNullable(socketClient()),
                        this.fleets.all().stream().flatMap((fleet) -> fleet.bots().stream()))
                .forEach((each) -> {
                    String id = (each instanceof DefaultAsobiClient actual) ? actual.knownPlayerId() : null;
                    if (id != null) {
                        names.put(id, each.name());
                    }
                });
        return names;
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
