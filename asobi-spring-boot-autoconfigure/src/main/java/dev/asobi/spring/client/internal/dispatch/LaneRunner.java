package dev.asobi.spring.client.internal.dispatch;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.ApplicationHooks;
import dev.asobi.spring.client.internal.ClientEnvironment;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ClientObserver;
import dev.asobi.spring.support.internal.Lane;
import dev.asobi.spring.support.internal.LogText;
import dev.asobi.spring.support.internal.QuietLog;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the application's code on one client's lane, and reports what fails or does not fit. */
public final class LaneRunner {

    private static final int MOST_PENDING_REPORTS = 1024;

    private final AtomicInteger pendingReports = new AtomicInteger();

    private final Play play = new Play();

    private final AsobiClient client;

    private final ClientGroup group;

    private final ClientEnvironment environment;

    private final ApplicationHooks hooks;

    private final Lane lane;

    /** Set while the application stops, so that the lane can empty. */
    private volatile boolean draining;

    public LaneRunner(
            AsobiClient client, ClientGroup group, ClientEnvironment environment, ApplicationHooks hooks, Lane lane) {
        this.client = client;
        this.group = group;
        this.environment = environment;
        this.hooks = hooks;
        this.lane = lane;
    }

    public Lane lane() {
        return this.lane;
    }

    public Play play() {
        return this.play;
    }

    public void setDraining(boolean draining) {
        this.draining = draining;
        this.play.setStopping(draining);
    }

    boolean isDraining() {
        return this.draining;
    }

    /** Queues a task that holds an event, and says whether it and all before it are still to run. */
    boolean offer(Delivery delivery, Runnable task) {
        String topic = delivery.frame().type();
        Lane.Outcome outcome = this.lane.offer(task, delivery.frame().heapSize(), (Lane.State) delivery.view());
        if (outcome == Lane.Outcome.QUEUED) {
            return true;
        }
        for (int shed = this.lane.takeShed(); shed > 0; shed--) {
            reportShed();
        }
        if (outcome == Lane.Outcome.FULL) {
            reportFull(topic, this.lane::whyFull);
        }
        return false;
    }

    /** Reports that a tick, an ack or a state has made way for a newer one. */
    public void reportShed() {
        this.group.observer().frameDropped(ClientObserver.DropReason.SHED);
        this.group
                .log()
                .warnOnce(
                        "shed",
                        () ->
                                "The listeners of %s have fallen behind, so their oldest ticks, acks and states are skipped. The view stays exact"
                                        .formatted(this.client.name()));
    }

    /** Reports that there was no room for an event. */
    public void reportFull(String topic, Supplier<String> why) {
        this.group.observer().frameDropped(ClientObserver.DropReason.LANE_FULL);
        if (this.pendingReports.get() < MOST_PENDING_REPORTS) {
            this.pendingReports.incrementAndGet();
            this.environment.workers().futures().execute(() -> {
                report(topic, new AsobiException("lane_full", "Dropped " + LogText.of(topic) + ": " + why.get()));
                this.pendingReports.decrementAndGet();
            });
        }
    }

    /** Runs a listener or a schedule. Called on the lane. */
    void run(Listener.Handler handler, Delivery delivery, String topic) {
        long start = this.environment.scheduler().nanoTime();
        Throwable failure = null;
        try {
            handler.handle(delivery, topic);
        } catch (Throwable ex) {
            failure = ex;
        }
        if (failure != null || !(handler instanceof Listener.Starting)) {
            ran(topic, failure, this.environment.scheduler().nanoTime() - start);
            this.play.stirred();
        }
    }

    /** Reports the end of a listener, a schedule or a routine. Called on the lane. */
    public void ran(String topic, @Nullable Throwable failure, long nanos) {
        if (failure != null) {
            report(topic, failure);
        }
        this.group.observer().listenerRan(topic, failure == null, nanos);
    }

    /** Publishes an application event. Called on the lane. */
    void publish(AsobiStateEvent event) {
        try {
            this.hooks.events().accept(event);
        } catch (RuntimeException ex) {
            report(Topics.STATE, ex);
        }
    }

    private void report(String topic, Throwable failure) {
        QuietLog log = this.group.log();
        try {
            AsobiErrorHandler handler = this.hooks.errorHandler().get();
            if (handler != null) {
                handler.handle(this.client, topic, failure);
            } else {
                log.error(
                        "listener " + topic + failure.getClass().getSimpleName(),
                        () -> "%s could not handle %s".formatted(this.client.name(), LogText.of(topic)),
                        failure);
            }
        } catch (Throwable ex) {
            log.error("error handler", () -> "The AsobiErrorHandler failed on " + LogText.of(failure), ex);
        }
    }
}
