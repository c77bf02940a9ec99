package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.support.internal.ClientGroup;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** Replaces the bots that someone has closed, since a closed client can never connect again. */
final class Replacements implements Runnable {

    /** Slow enough that a bot which closes itself each time it joins keeps to the server's ten joins a minute. */
    static final Duration INTERVAL = Duration.ofSeconds(7);

    private final AtomicBoolean busy = new AtomicBoolean();

    private final Members members;

    private final ClientGroup group;

    private final Executor blocking;

    Replacements(Members members, ClientGroup group, Executor blocking) {
        this.members = members;
        this.group = group;
        this.blocking = blocking;
    }

    /** Runs on the timer, where no constructor may. */
    @Override
    public void run() {
        Set<Bot> closed = this.members.bots().stream()
                .filter((bot) -> bot.client.isClosed())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (!closed.isEmpty() && this.busy.compareAndSet(false, true)) {
            this.blocking.execute(() -> replace(closed));
        }
    }

    private void replace(Set<Bot> closed) {
        try {
            closed.forEach((bot) -> this.group
                    .log()
                    .warn(
                            "closed bot",
                            () ->
                                    "%s was closed, so its fleet makes a new bot in its place. To take one out of play, call disconnect() or resize the fleet"
                                            .formatted(bot.client.name())));
            this.members.replace(closed);
        } catch (RuntimeException ex) {
            this.group
                    .log()
                    .error(
                            "replacement",
                            () -> "Fleet %s could not replace its closed bots, and will try again"
                                    .formatted(this.group.name()),
                            ex);
        } finally {
            this.busy.set(false);
        }
    }
}
