package dev.asobi.spring.listener.internal;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.routine.AsobiRoutines;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.routine.internal.Routines;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link AsobiRoutines}. */
public record DefaultAsobiRoutines(ServerBeans servers) implements AsobiRoutines {

    @Override
    public <T extends @Nullable Object> CompletableFuture<T> run(AsobiClient client, Function<Routine, T> steps) {
        DefaultAsobiClient managed = (client instanceof DefaultAsobiClient same) ? same : unwrap(client);
        return Routines.of(managed).run(steps);
    }

    private DefaultAsobiClient unwrap(AsobiClient client) {
        return this.servers.each().stream()
                .map((server) -> ListenerProcessor.unwrap(client, server))
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "A routine needs one of the starter's clients, and this is a mock or another stand-in"));
    }
}
