package dev.asobi.spring.client.internal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** The {@link Ownership} of each group on one server. There are none until {@link #enable} is called. */
public final class Ownerships {

    private final List<Ownership> started = new CopyOnWriteArrayList<>();

    private final ClientEnvironment environment;

    private volatile @Nullable String application;

    private volatile Duration answerWait = Duration.ZERO;

    private volatile Ownership.@Nullable Decider decider;

    Ownerships(ClientEnvironment environment) {
        this.environment = environment;
    }

    /** Has one of the application's processes act for each group that starts from now on. */
    public void enable(String application, Duration answerWait) {
        this.application = application;
        this.answerWait = answerWait;
    }

    public boolean isEnabled() {
        return this.application != null;
    }

    /** Has locks decide which process may be active. Direct messages then only mark the moment of a switch. */
    public void decideBy(Ownership.Decider decider) {
        this.decider = decider;
    }

    /**
     * Starts to decide for a group.
     *
     * @param name {@code default} for the service's own client, or a fleet's name with its shard, as in {@code wolves/0/2}
     * @return {@code null} if every process acts
     */
    public @Nullable Ownership start(String name, Ownership.Group group) {
        String application = this.application;
        if (application == null) {
            return null;
        }
        Ownership ownership = new Ownership(application, name, group, this.environment, this.answerWait, this.decider);
        this.started.removeIf(Ownership::isClosed);
        this.started.add(ownership);
        Ownership.Decider decider = this.decider;
        if (decider != null) {
            decider.add(name, ownership);
        }
        return ownership;
    }

    /** Offers each group to a standby, and completes once all but the busy bots are switched, or at once with no standby. */
    public CompletableFuture<Void> handOver() {
        return CompletableFuture.allOf(
                this.started.stream().map(Ownership::handOver).toArray(CompletableFuture<?>[]::new));
    }

    /** Stops deciding. Called after the clients' last work, while they still have their sockets. */
    public void close() {
        this.started.forEach(Ownership::close);
        this.started.clear();
    }
}
