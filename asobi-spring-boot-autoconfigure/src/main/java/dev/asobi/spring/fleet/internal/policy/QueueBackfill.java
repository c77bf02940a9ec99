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
final class QueueBackfill extends Policy<PolicySpec.ForQueue> {

    static final String READ_QUEUE = "read the queue with asobi.ops.secret";

    /** So that a large fleet leaves most of the server's request limit to its other calls. */
    private static final int MAX_LOOKUPS_PER_POLL = 20;

    private final Map<Bot, Location> locations = new HashMap<>();

    /** By the node's name. */
    private final Map<String, NodeQueue> queues = new LinkedHashMap<>();

    private int pendingLookups;

    private int nextBot;

    private boolean failing;

    QueueBackfill(PolicySpec.ForQueue spec, FleetPolicy.Context fleet) {
        super(spec, fleet);
    }

    @Override
    void reconcile() {
        locateBots();
        reviewPlaces();
        recount();
        this.queues.values().forEach(NodeQueue::reconcile);
        // Every bot that was on such a node has left its fleet, or been found on another.
        this.queues
                .values()
                .removeIf((queue) -> !queue.hasBotsAtWork()
                        && this.locations.values().stream().noneMatch((location) -> location.queue() == queue));
    }

    /** The matchmaker's matches can be worlds. */
    @Override
    boolean isPlaying(Bot bot) {
        return super.isPlaying(bot) || bot.isCommittedTo(AsobiPlace.Kind.WORLD);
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
        List<Bot> unknown = Stream.concat(
                        this.localBots.queuedFor(this.spec.mode()).stream(), this.pool.bots().stream())
                .filter((bot) -> bot.isConnected() && !isReachable(queueOf(bot)))
                .distinct()
                .toList();
        // In turn, so that the bots of a node that does not answer hold up no others.
        for (int left = Math.min(unknown.size(), this.failing ? 1 : MAX_LOOKUPS_PER_POLL); left > 0; left--) {
            this.nextBot = (this.nextBot + 1) % unknown.size();
            lookUpNode(unknown.get(this.nextBot));
        }
    }

    private static boolean isReachable(@Nullable NodeQueue queue) {
        return queue != null && queue.ops != null;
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
                    NodeQueue queue = this.queues.computeIfAbsent(name, (key) -> new NodeQueue(this));
                    queue.ops = ops;
                    this.locations.put(bot, new Location(socket, queue));
                    if (!queue.hasOwnBots && this.pool.bots().contains(bot)) {
                        queue.hasOwnBots = true;
                        queue.reconcile();
                    }
                },
                (failure) -> {
                    this.pendingLookups--;
                    this.failing = true;
                    warn(READ_QUEUE, failure);
                });
    }

    /** Returns the queue of the node that a bot's socket is on, if that is known. */
    @Nullable
    NodeQueue queueOf(Bot bot) {
        Location location = this.locations.get(bot);
        return (location != null && location.socket() == bot.client().socketCookies()) ? location.queue() : null;
    }

    private record Location(Cookies socket, NodeQueue queue) {}
}
