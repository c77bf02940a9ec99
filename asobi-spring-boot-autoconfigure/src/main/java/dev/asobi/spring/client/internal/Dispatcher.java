package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.Subscription;
import dev.asobi.spring.client.internal.Delivery.Audience;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientObserver.DropReason;
import dev.asobi.spring.support.internal.Lane;
import dev.asobi.spring.support.internal.LogText;
import dev.asobi.spring.support.internal.QuietLog;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.EntityTracker;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** Takes a client's events to its listeners, through its lane. */
final class Dispatcher {

    private static final Listener[] NONE = {};

    private static final int MOST_PENDING_REPORTS = 1024;

    final Lane lane;

    private final Player player;

    private final Aliases aliases = new Aliases();

    private volatile Listener[] listeners = NONE;

    private @Nullable EntityEvents entities;

    private int pendingReports;

    Dispatcher(Player player, Lane lane) {
        this.player = player;
        this.lane = lane;
    }

    Subscription add(Listener listener) {
        synchronized (this.player) {
            replace(ObjectUtils.addObjectToArray(this.listeners, listener));
        }
        return () -> remove(listener);
    }

    void remove(Listener listener) {
        synchronized (this.player) {
            listener.removed = true;
            replace(Arrays.stream(this.listeners)
                    .filter((other) -> other != listener)
                    .toArray(Listener[]::new));
        }
    }

    private void replace(Listener[] listeners) {
        this.listeners = listeners;
        if (Arrays.stream(listeners).noneMatch((listener) -> listener.topics.hearsEntities())) {
            this.entities = null;
        } else if (this.entities == null) {
            this.entities = new EntityEvents(this.player, this);
        }
    }

    /** Offers a frame to whoever hears it. Called under the lock. */
    void dispatch(Frame frame, boolean reply) {
        Delivery delivery = this.aliases.delivery(this.player.client, frame, reply, this.player.world.view());
        Listener[] listeners = this.listeners;
        EntityEvents entities = (frame.zoneFrame() != null) ? this.entities : null;
        if ((runDirect(listeners, delivery) || entities != null) && !this.player.draining) {
            offer(
                    frame.type(),
                    switch (frame.type()) {
                        case Frame.WORLD_TICK, "world.ack", "match.state" ->
                            (Lane.Sheddable) () -> {
                                runOnLane(listeners, delivery);
                                if (entities != null) {
                                    entities.advance(delivery.view());
                                }
                            };
                        default -> () -> runOnLane(listeners, delivery);
                    });
        }
    }

    void publish(AsobiStateEvent event) {
        Delivery delivery = derived(
                Topics.STATE,
                this.player.world.view(),
                () -> Map.of("previous", event.previous(), "state", event.state(), "in_place", event.inPlace()),
                event);
        Listener[] listeners = this.listeners;
        runDirect(listeners, delivery);
        offer(Topics.STATE, () -> {
            runOnLane(listeners, delivery);
            try {
                this.player.context.hooks().events().accept(event);
            } catch (RuntimeException ex) {
                report(Topics.STATE, ex);
            }
        });
    }

    /** Has the lane look for departures, which no frame announces. Called under the lock. */
    void sweepEntities() {
        EntityEvents entities = this.entities;
        WorldView view = this.player.world.view();
        if (entities != null && !this.player.draining && entities.isSweepDue(view)) {
            offer(EntityTracker.GONE, () -> entities.advance(view));
        }
    }

    /** Delivers an event that was worked out on the lane. */
    void deliverNow(Delivery delivery) {
        Listener[] listeners = this.listeners;
        if (runDirect(listeners, delivery)) {
            runOnLane(listeners, delivery);
        }
    }

    Delivery derived(String topic, WorldView view, Supplier<Object> plain, Object... ready) {
        Frame frame = new Frame(topic, null, Payload.of(this.player.client.json(), plain, ready), null);
        return new Delivery(this.player.client, frame, view, Audience.NAMED_ONLY, null, null);
    }

    /** Runs the direct listeners, and returns whether any other hears the event. */
    private boolean runDirect(Listener[] listeners, Delivery delivery) {
        boolean others = false;
        for (Listener listener : listeners) {
            String topic = delivery.topicFor(listener.topics);
            if (topic != null && listener.direct) {
                attempt(listener.handler, delivery, topic);
            } else {
                others |= topic != null;
            }
        }
        return others;
    }

    private void runOnLane(Listener[] listeners, Delivery delivery) {
        for (Listener listener : listeners) {
            String topic = (listener.direct || listener.removed) ? null : delivery.topicFor(listener.topics);
            if (topic != null) {
                run(listener.handler, delivery, topic);
            }
        }
    }

    void run(Listener.Handler handler, Delivery delivery, String topic) {
        long start = this.player.connection.now();
        boolean succeeded = attempt(handler, delivery, topic);
        this.player.spec.group().observer().listenerRan(topic, succeeded, this.player.connection.now() - start);
    }

    private boolean attempt(Listener.Handler handler, Delivery delivery, String topic) {
        try {
            handler.handle(delivery, topic);
            return true;
        } catch (Throwable ex) {
            report(topic, ex);
            return false;
        }
    }

    private void offer(String topic, Runnable task) {
        Lane.Outcome outcome = this.lane.offer(task);
        ClientGroup group = this.player.spec.group();
        if (outcome == Lane.Outcome.SHED) {
            group.observer().frameDropped(DropReason.SHED);
            group.log()
                    .warnOnce(
                            "shed",
                            () ->
                                    "The listeners of %s have fallen behind, so their oldest ticks, acks and states are skipped. The view stays exact"
                                            .formatted(this.player.spec.name()));
        } else if (outcome == Lane.Outcome.FULL) {
            group.observer().frameDropped(DropReason.LANE_FULL);
            reportDrop(topic);
        }
    }

    private void reportDrop(String topic) {
        if (this.pendingReports >= MOST_PENDING_REPORTS) {
            return;
        }
        this.pendingReports++;
        this.player.context.environment().workers().futures().execute(() -> {
            report(
                    topic,
                    new AsobiException(
                            "lane_full",
                            "Dropped %s: the lane of %s already holds %d events (asobi.lanes.capacity)"
                                    .formatted(
                                            LogText.of(topic),
                                            this.player.spec.name(),
                                            this.player.context.settings().laneCapacity())));
            synchronized (this.player) {
                this.pendingReports--;
            }
        });
    }

    private void report(String topic, Throwable failure) {
        QuietLog log = this.player.spec.group().log();
        try {
            AsobiErrorHandler handler =
                    this.player.context.hooks().errorHandler().get();
            if (handler != null) {
                handler.handle(this.player.client, topic, failure);
            } else {
                log.error(
                        "listener " + topic + failure.getClass().getSimpleName(),
                        () -> "%s could not handle %s".formatted(this.player.spec.name(), LogText.of(topic)),
                        failure);
            }
        } catch (Throwable ex) {
            log.error("error handler", () -> "The AsobiErrorHandler failed on " + LogText.of(failure), ex);
        }
    }
}
