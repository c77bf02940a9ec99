package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.connection.internal.Connection;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.Payload;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.RunTimes;
import dev.asobi.spring.support.internal.logging.LogText;
import dev.asobi.spring.world.EntityChange;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.EntityTracker;
import dev.asobi.spring.world.internal.WorldModel;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/** Offers a client's frames, and the events that follow from its view, to whoever hears them. Callers hold its lock. */
public final class Dispatcher {

    private static final long RECHECK_DELAY = TimeUnit.MILLISECONDS.toNanos(250);

    private final Aliases aliases = new Aliases();

    private final Waiters waiters = new Waiters();

    private final AsobiClient client;

    private final Connection connection;

    private final WorldModel world;

    private final LaneRunner runner;

    /** Hears since when the player's entity is gone, or {@code null} when it is back. */
    private final @Nullable Consumer<@Nullable Long> onSelfMissing;

    private volatile Listener[] listeners = {};

    /** Compares views on the lane, so that a shed tick loses no event. */
    private @Nullable EntityTracker listenerEntities;

    /** Compares views as they come, since the listener that waits may be holding the lane. */
    private @Nullable EntityTracker waiterEntities;

    private @Nullable SelfWatch self;

    /** Says whether listeners get an event now. One that it holds back can be given to {@link #deliver} later. */
    private Predicate<Delivery> gate = (delivery) -> true;

    private boolean isRecheckScheduled;

    public Dispatcher(
            AsobiClient client,
            Connection connection,
            WorldModel world,
            LaneRunner runner,
            @Nullable Consumer<@Nullable Long> onSelfMissing) {
        this.client = client;
        this.connection = connection;
        this.world = world;
        this.runner = runner;
        this.onSelfMissing = onSelfMissing;
        updateTrackers();
    }

    public void add(Listener listener) {
        int after = (int) Arrays.stream(this.listeners)
                .filter((other) -> other.order <= listener.order)
                .count();
        this.listeners = ObjectUtils.addObjectToArray(this.listeners, listener, after);
        updateTrackers();
        if (listener.topics.hearsEntities() && this.connection.isOpen()) {
            scheduleRecheck();
        }
    }

    public void remove(Listener listener) {
        listener.removed = true;
        this.listeners = Arrays.stream(this.listeners)
                .filter((other) -> other != listener)
                .toArray(Listener[]::new);
        updateTrackers();
    }

    private void offerToLane(Delivery delivery, Runnable task) {
        this.runner.offer(delivery, delivery.isSheddable() ? (Lane.Sheddable) task::run : task);
    }

    /**
     * Has a future completed by the next event on a topic: under the lock, or on the lane if there is a filter, since
     * that is the user's code.
     */
    public void await(
            Topics topics, @Nullable Predicate<Waiters.Heard> filter, CompletableFuture<Waiters.Heard> heard) {
        Consumer<Waiters.Heard> offer = (filter == null)
                ? heard::complete
                : (event) -> offerToLane(event.delivery(), () -> {
                    try {
                        if (!heard.isDone() && filter.test(event)) {
                            heard.complete(event);
                        }
                    } catch (Throwable ex) {
                        heard.completeExceptionally(ex);
                    }
                });
        if (!this.waiters.add(heard, topics, offer)) {
            heard.completeExceptionally(new AsobiException(
                    "too_many_requests",
                    "%s already waits for %d events, which is the limit"
                            .formatted(this.client.name(), Waiters.MAX_WAITERS)));
        }
        updateTrackers();
    }

    /** Has the client's routines told when it comes into play, and when that ends. */
    public void watchPlay(PlayState.Watcher watcher) {
        this.runner.play().watch(watcher);
        updateTrackers();
        this.runner.play().setSpawned(this.self != null && this.self.hasSpawned());
    }

    public void setGate(Predicate<Delivery> gate) {
        this.gate = gate;
    }

    public void failWaiters(AsobiException cause) {
        this.waiters.failAll(cause);
    }

    /** Views are compared only for a client that has a use for it. */
    private void updateTrackers() {
        if (!anyListener(Topics::hearsEntities)) {
            this.listenerEntities = null;
        } else if (this.listenerEntities == null) {
            this.listenerEntities = new EntityTracker();
        }
        if (!this.waiters.anyHears(Topics::hearsEntities)) {
            this.waiterEntities = null;
        } else if (this.waiterEntities == null) {
            this.waiterEntities = new EntityTracker();
            this.waiterEntities.advance(this.world.view(), this.connection.now(), (topic, alreadyInView) -> {});
        }
        if (this.onSelfMissing == null
                && this.runner.play().watcher() == null
                && !anyListener(Topics::hearsSelf)
                && !this.waiters.anyHears(Topics::hearsSelf)) {
            this.self = null;
        } else if (this.self == null) {
            this.self = new SelfWatch(this.world.view());
        }
    }

    private boolean anyListener(Predicate<Topics> test) {
        return Arrays.stream(this.listeners).anyMatch((listener) -> test.test(listener.topics));
    }

    public void dispatch(Frame frame, boolean reply) {
        this.runner.lane().bindToCurrentLoop();
        Delivery delivery = this.aliases.delivery(this.client, frame, reply, this.world.view());
        if (frame.type().equals("world.terrain")) {
            offerTerrain(delivery);
        }
        offer(delivery);
        if (frame.zoneFrame() != null) {
            reportViewChanges();
        } else if (delivery.isSheddable()) {
            this.runner.play().mayHaveChanged();
        }
    }

    private void offerTerrain(Delivery delivery) {
        PlayState.Watcher watcher = this.runner.play().watcher();
        Listener.Handler handler = (watcher != null) ? watcher.terrainHandler() : null;
        if (handler != null) {
            offerToLane(
                    delivery,
                    () -> this.runner.run(handler, delivery, delivery.frame().type()));
        }
    }

    private void deliverSheddable(Delivery delivery, @Nullable EntityTracker entities) {
        Listener[] listeners = this.listeners;
        if (entities != null || hasListener(listeners, delivery)) {
            StateTask task = new StateTask(listeners, delivery, entities);
            queue(delivery, task.startsWork() ? (Lane.Sheddable) task::runQuickPart : task);
        }
    }

    private void offer(Delivery delivery) {
        this.waiters.offer(delivery);
        if (this.gate.test(delivery)) {
            deliver(delivery);
        }
    }

    /** Queues an event for its listeners. */
    public void deliver(Delivery delivery) {
        Listener[] listeners = this.listeners;
        if (this.runner.isDraining()) {
            offerAnswers(listeners, delivery);
        } else if (delivery.isSheddable()) {
            deliverSheddable(delivery, (delivery.frame().zoneFrame() != null) ? this.listenerEntities : null);
        } else if (hasListener(listeners, delivery)) {
            queue(delivery, new LaneRunner.QueuedEvent(delivery, () -> run(listeners, delivery)));
        }
    }

    /** A drain starts no conversation, and lets the open ones come to their end. */
    private void offerAnswers(Listener[] listeners, Delivery delivery) {
        for (Listener listener : listeners) {
            BiConsumer<Delivery, String> answers = listener.answers;
            String topic = delivery.topicFor(listener.topics);
            if (answers != null && topic != null) {
                offerToLane(delivery, () -> answers.accept(delivery, topic));
            }
        }
    }

    private void queue(Delivery delivery, Runnable task) {
        // What was shed may have been the last tick for a while.
        if (!this.runner.isDraining() && !this.runner.offer(delivery, task) && this.listenerEntities != null) {
            scheduleRecheck();
        }
    }

    /** Offers a kept event to the listeners alone, and completes once they have been called. A refusal is the caller's to handle. */
    public CompletableFuture<Void> redeliver(Frame frame) {
        Delivery delivery = Topics.DERIVED.contains(frame.type())
                ? new Delivery(this.client, frame, this.world.view(), Delivery.Audience.NAMED_ONLY, null, null)
                : new Aliases().delivery(this.client, frame, false, this.world.view());
        Listener[] listeners = this.listeners;
        if (!hasListener(listeners, delivery)) {
            throw new AsobiException(
                    "no_listener",
                    "No listener of %s hears %s".formatted(this.client.name(), LogText.of(frame.type())));
        }
        return this.runner.submit(delivery, () -> run(listeners, delivery));
    }

    public void publish(AsobiStateEvent event) {
        Delivery delivery = derived(
                Topics.STATE,
                this.world.view(),
                () -> Map.of("previous", event.previous(), "state", event.state(), "in_place", event.inPlace()),
                event);
        this.waiters.offer(delivery);
        Listener[] listeners = this.listeners;
        this.runner.offer(delivery, () -> {
            run(listeners, delivery);
            this.runner.publish(event);
        });
    }

    /** Notes that the zone which held the player's entity has left the view. Call it before that frame is dispatched. */
    public void leftOwnZone() {
        if (this.self != null) {
            this.self.leftOwnZone();
        }
    }

    /** Reports what has changed in the view without a frame that listeners hear. */
    public void viewChanged() {
        EntityTracker entities = this.listenerEntities;
        WorldView view = this.world.view();
        if (entities != null && !this.runner.play().isStandby()) {
            queue(derived(EntityTracker.GONE, view, Map::of), (Lane.Sheddable) () -> compare(entities, view));
        }
        reportViewChanges();
    }

    private void reportViewChanges() {
        WorldView view = this.world.view();
        EntityTracker entities = this.waiterEntities;
        if (entities != null) {
            entities.advance(
                    view,
                    this.connection.now(),
                    (topic, change) -> this.waiters.offer(entityEvent(topic, view, change)));
            if (entities.hasDepartures()) {
                scheduleRecheck();
            }
            updateTrackers();
        }
        SelfWatch self = this.self;
        if (self != null
                && self.advance(view, this.connection.now(), (topic, change) -> {
                    offer(entityEvent(topic, view, change));
                    this.runner.play().setSpawned(topic.equals(Topics.SPAWNED));
                    if (this.onSelfMissing != null) {
                        this.onSelfMissing.accept(topic.equals(Topics.GONE) ? self.missingSince() : null);
                    }
                })) {
            scheduleRecheck();
        }
        this.runner.play().mayHaveChanged();
    }

    /** Runs on the lane, without the lock. */
    private void compare(EntityTracker entities, WorldView view) {
        entities.advance(
                view, this.connection.now(), (topic, change) -> run(this.listeners, entityEvent(topic, view, change)));
        if (entities.hasDepartures()) {
            this.connection.schedule(0, this::scheduleRecheck);
        }
    }

    /** No frame announces that an entity has stayed away for long enough to be gone. */
    private void scheduleRecheck() {
        if (!this.isRecheckScheduled) {
            this.isRecheckScheduled = true;
            this.connection.schedule(RECHECK_DELAY, () -> {
                this.isRecheckScheduled = false;
                viewChanged();
            });
        }
    }

    private Delivery entityEvent(String topic, WorldView view, EntityChange change) {
        return derived(topic, view, change::entity, change, change.entity());
    }

    /** Makes an event that is no frame, with the latest view. Safe without the lock. */
    Delivery derived(String topic) {
        return derived(topic, this.world.view(), Map::of);
    }

    private Delivery derived(String topic, WorldView view, Supplier<Object> plain, Object... ready) {
        Frame frame = new Frame(topic, null, Payload.of(this.connection.json(), plain, ready), null);
        return new Delivery(this.client, frame, view, Delivery.Audience.NAMED_ONLY, null, null);
    }

    private static boolean hasListener(Listener[] listeners, Delivery delivery) {
        for (Listener listener : listeners) {
            if (delivery.topicFor(listener.topics) != null) {
                return true;
            }
        }
        return false;
    }

    private void run(Listener[] listeners, Delivery delivery) {
        for (Listener listener : listeners) {
            String topic = listener.removed ? null : delivery.topicFor(listener.topics);
            if (topic != null) {
                this.runner.run(listener.handler, delivery, topic);
            }
        }
    }

    /** Gives a tick, an ack or a state to its listeners. These are most of all events, so they are worth saving a hand-off. */
    private final class StateTask implements Lane.Sheddable, Lane.Quick {

        private final Listener[] listeners;

        private final Delivery delivery;

        private final @Nullable EntityTracker entities;

        StateTask(Listener[] listeners, Delivery delivery, @Nullable EntityTracker entities) {
            this.listeners = listeners;
            this.delivery = delivery;
            this.entities = entities;
        }

        /** Says whether it may start a routine or the like, which waits for another thread and so belongs on the pool. */
        boolean startsWork() {
            for (Listener listener : this.listeners) {
                if (listener.handler instanceof Listener.Starting
                        && (this.delivery.topicFor(listener.topics) != null
                                || (this.entities != null && listener.topics.hearsEntities()))) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public boolean runQuickPart() {
            Dispatcher.this.run(this.listeners, this.delivery);
            if (this.entities != null) {
                compare(this.entities, this.delivery.view());
            }
            return true;
        }

        @Override
        public RunTimes times() {
            return Dispatcher.this.runner.group().listenerTimes();
        }
    }
}
