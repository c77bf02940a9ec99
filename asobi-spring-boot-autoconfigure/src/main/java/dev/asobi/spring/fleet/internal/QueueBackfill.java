package dev.asobi.spring.fleet.internal;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Executor;

/** Fills a mode's queue on every node that has some of the fleet's bots, since each node of a cluster has its own. */
final class QueueBackfill implements Policy {

    private final Map<BotNodes.Node, NodeQueue> queues = new LinkedHashMap<>();

    private final PolicySpec.ForQueue spec;

    private final PolicyContext context;

    private final Executor blocking;

    private final ServedPlaces matches;

    private final BotNodes nodes;

    QueueBackfill(PolicySpec.ForQueue spec, PolicyContext context, Executor blocking) {
        this.spec = spec;
        this.context = context;
        this.blocking = blocking;
        this.matches = new ServedPlaces(context);
        this.nodes = new BotNodes(spec, context, blocking, this::found);
    }

    @Override
    public void look() {
        this.nodes.look();
        this.matches.review();
        this.matches
                .kindInUse()
                .ifPresent((kind) -> this.context.listings.fetch(kind, this.spec.mode(), this.matches::update));
        this.queues.values().forEach(NodeQueue::look);
        this.queues
                .entrySet()
                .removeIf((queue) -> !queue.getValue().hasBotsAtWork() && this.nodes.forgetIfEmpty(queue.getKey()));
    }

    private void found(BotNodes.Node node) {
        if (!this.queues.containsKey(node)) {
            NodeQueue queue = new NodeQueue(this.spec, this.context, this.blocking, node, this.matches);
            this.queues.put(node, queue);
            queue.look();
        }
    }

    @Override
    public void stop() {
        this.queues.values().forEach(NodeQueue::stop);
    }
}
