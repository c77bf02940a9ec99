package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which node each bot's socket is on. No frame says, but a sticky balancer sends an operator's call with the
 * socket's cookies to the same node, and the server's statistics have its name.
 */
final class BotNodes {

    /** So that a large fleet leaves the limit on requests to its other calls. */
    private static final int MAX_PER_LOOK = 20;

    private final Map<Bot, Location> locations = new HashMap<>();

    private final Map<String, Node> nodes = new HashMap<>();

    private final PolicySpec.ForQueue spec;

    private final PolicyContext context;

    private final Executor blocking;

    private final Consumer<Node> found;

    private int asking;

    private int turn;

    private boolean failing;

    /** Tells {@code found} of the node of each of the fleet's bots, as it becomes known. */
    BotNodes(PolicySpec.ForQueue spec, PolicyContext context, Executor blocking, Consumer<Node> found) {
        this.spec = spec;
        this.context = context;
        this.blocking = blocking;
        this.found = found;
    }

    /** Asks about the sockets that are new. Other fleets' bots matter while they are in the queue, as they are no people. */
    void look() {
        this.locations.keySet().removeIf((bot) -> !bot.isInService());
        if (this.asking > 0) {
            return;
        }
        List<Bot> unknown = Stream.concat(
                        this.context.botPlaces.queuedFor(this.spec.mode()).stream(), this.context.bots().stream())
                .filter((bot) -> bot.isConnected() && needsAsking(bot))
                .distinct()
                .toList();
        // In turn, so that the bots of a node that does not answer hold up no others.
        for (int left = Math.min(unknown.size(), this.failing ? 1 : MAX_PER_LOOK); left > 0; left--) {
            this.turn = (this.turn + 1) % unknown.size();
            ask(unknown.get(this.turn));
        }
    }

    /** Forgets a node if every bot that was there has left its fleet or been found on another, and says whether it did. */
    boolean forgetIfEmpty(Node node) {
        return this.locations.values().stream().noneMatch((location) -> location.node() == node)
                && this.nodes.values().remove(node);
    }

    private boolean needsAsking(Bot bot) {
        Node node = nodeOf(bot);
        return node == null || node.ops == null;
    }

    private void ask(Bot bot) {
        Cookies socket = bot.client.socketCookies();
        if (socket == null) {
            return;
        }
        AsobiOps ops = this.spec.ops().apply(socket.copy());
        this.asking++;
        this.context.when(
                CompletableFuture.supplyAsync(() -> ops.stats().node(), this.blocking),
                (name) -> {
                    this.asking--;
                    this.failing = false;
                    Node node = this.nodes.computeIfAbsent(name, (key) -> new Node());
                    node.ops = ops;
                    this.locations.put(bot, new Location(socket, node));
                    if (this.context.bots().contains(bot)) {
                        this.found.accept(node);
                    }
                },
                (failure) -> {
                    this.asking--;
                    this.failing = true;
                    warn(failure);
                });
    }

    private void warn(Throwable failure) {
        this.context.warn("read the queue with asobi.ops.secret", failure);
    }

    private @Nullable Node nodeOf(Bot bot) {
        Location location = this.locations.get(bot);
        return (location != null && location.socket() == bot.client.socketCookies()) ? location.node() : null;
    }

    private record Location(Cookies socket, Node node) {}

    /** One node of a cluster, or the only server. */
    final class Node {

        private @Nullable AsobiOps ops;

        /** Returns the operator's calls that reach this node, or {@code null} while no way there is known. */
        @Nullable
        AsobiOps ops() {
            return this.ops;
        }

        /** A refusal makes the calls drop their cookies, after which they could reach any node. */
        void failed(Throwable failure) {
            this.ops = null;
            warn(failure);
        }

        boolean has(Bot bot) {
            return nodeOf(bot) == this;
        }

        boolean mayHave(Bot bot) {
            return has(bot) || nodeOf(bot) == null;
        }
    }
}
