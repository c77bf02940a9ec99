package dev.asobi.spring.fleet.internal.policy;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.fleet.internal.Bot;
import dev.asobi.spring.fleet.internal.FleetPolicy;
import dev.asobi.spring.http.internal.Cookies;
import dev.asobi.spring.ops.AsobiOps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fills a mode's queue on every node that has some of the fleet's bots, since each node of a cluster has its own.
 *
 * <p>No frame says which node a socket is on. But a sticky balancer sends an ops call that has the socket's cookies
 * to the same node, and the server's statistics name it.
 */
final class QueueBackfill extends Policy {

    private static final String READ_QUEUE = "read the queue with asobi.ops.secret";

    /** So that a large fleet leaves most of the server's request limit to its other calls. */
    private static final int MAX_LOOKUPS_PER_POLL = 20;

    private final Map<Node, NodeQueue> queues = new LinkedHashMap<>();

    private final PolicySpec.ForQueue spec;

    private final Map<Bot, Location> locations = new HashMap<>();

    private final Map<String, Node> nodes = new HashMap<>();

    private int pendingLookups;

    private int nextBot;

    private boolean failing;

    QueueBackfill(PolicySpec.ForQueue spec, FleetPolicy.Context fleet) {
        super(spec, fleet);
        this.spec = spec;
    }

    @Override
    void reconcile() {
        locateBots();
        this.places.review();
        this.places.recount();
        this.queues.values().forEach(NodeQueue::reconcile);
        this.queues.entrySet().removeIf((queue) -> !queue.getValue().hasBotsAtWork() && forgetIfEmpty(queue.getKey()));
    }

    private void found(Node node) {
        if (!this.queues.containsKey(node)) {
            NodeQueue queue = new NodeQueue(this.spec, this, node);
            this.queues.put(node, queue);
            queue.reconcile();
        }
    }

    /** The matchmaker's matches can be worlds. */
    @Override
    boolean isPlaying(Bot bot) {
        return super.isPlaying(bot)
                || bot.client().commitments().stream().anyMatch((place) -> place.kind() == AsobiPlace.Kind.WORLD);
    }

    @Override
    void unsubscribe() {
        this.queues.values().forEach(NodeQueue::unsubscribe);
    }

    /** Asks about the sockets that are new. Other fleets' bots matter while they are in the queue, as they are no people. */
    private void locateBots() {
        this.locations.keySet().removeIf((bot) -> !bot.isInService());
        if (this.pendingLookups > 0) {
            return;
        }
        List<Bot> unknown = Stream.concat(this.localBots.queuedFor(this.spec.mode()).stream(), bots().stream())
                .filter((bot) -> bot.isConnected() && needsLookup(bot))
                .distinct()
                .toList();
        // In turn, so that the bots of a node that does not answer hold up no others.
        for (int left = Math.min(unknown.size(), this.failing ? 1 : MAX_LOOKUPS_PER_POLL); left > 0; left--) {
            this.nextBot = (this.nextBot + 1) % unknown.size();
            lookUpNode(unknown.get(this.nextBot));
        }
    }

    /** Forgets a node if every bot that was there has left its fleet or been found on another, and says whether it did. */
    private boolean forgetIfEmpty(Node node) {
        return this.locations.values().stream().noneMatch((location) -> location.node() == node)
                && this.nodes.values().remove(node);
    }

    private boolean needsLookup(Bot bot) {
        Node node = nodeOf(bot);
        return node == null || node.ops == null;
    }

    private void lookUpNode(Bot bot) {
        Cookies socket = bot.client().socketCookies();
        if (socket == null) {
            return;
        }
        AsobiOps ops = this.spec.ops().apply(socket.copy());
        this.pendingLookups++;
        when(
                CompletableFuture.supplyAsync(() -> ops.stats().node(), this.blocking),
                (name) -> {
                    this.pendingLookups--;
                    this.failing = false;
                    Node node = this.nodes.computeIfAbsent(name, (key) -> new Node());
                    node.ops = ops;
                    this.locations.put(bot, new Location(socket, node));
                    if (bots().contains(bot)) {
                        found(node);
                    }
                },
                (failure) -> {
                    this.pendingLookups--;
                    this.failing = true;
                    warn(READ_QUEUE, failure);
                });
    }

    private @Nullable Node nodeOf(Bot bot) {
        Location location = this.locations.get(bot);
        return (location != null && location.socket() == bot.client().socketCookies()) ? location.node() : null;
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
            warn(READ_QUEUE, failure);
        }

        boolean has(Bot bot) {
            return nodeOf(bot) == this;
        }

        boolean mayHave(Bot bot) {
            return has(bot) || nodeOf(bot) == null;
        }
    }
}
