package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.navigation.Point;
import dev.asobi.spring.routine.Locomotion;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Walks a bot to where the inspector sent it, as one more routine. The bot's other routines go on, but their walks wait
 * for this one. It is cancelled by a newer request, and when the bot goes out of play.
 */
public final class ManualWalk extends Starter {

    private final AtomicReference<@Nullable Request> waiting = new AtomicReference<>();

    private final AtomicReference<Point> goal;

    private int epoch;

    ManualWalk(Routines routines) {
        this(routines, new AtomicReference<>());
    }

    private ManualWalk(Routines routines, AtomicReference<Point> goal) {
        super(
                routines,
                "Sent by the inspector",
                (r, event, topic) -> r.moveAlong(List.of(Objects.requireNonNull(goal.get()))));
        this.goal = goal;
    }

    /** Says whether a client can be sent somewhere now. Safe on any thread. */
    public static boolean isPossible(DefaultAsobiClient client) {
        return client.runner().play().watcher() instanceof Routines routines && whyNot(routines) == null;
    }

    /**
     * Sends a client to a point. Safe on any thread.
     *
     * @throws IllegalArgumentException if it cannot walk
     */
    public static void start(DefaultAsobiClient client, Point goal) {
        Walk.checkFinite(goal);
        if (!(client.runner().play().watcher() instanceof Routines routines)) {
            throw new IllegalArgumentException(client.name() + " cannot be sent: it has no routine");
        }
        String reason = whyNot(routines);
        if (reason != null) {
            throw new IllegalArgumentException(client.name() + " cannot be sent: " + reason);
        }
        routines.manualWalk().waiting.set(new Request(goal, routines.play().epoch()));
        routines.scheduleReconcile();
    }

    private static @Nullable String whyNot(Routines routines) {
        if (routines.play().epoch() == PlayState.NONE) {
            return "it is not in play";
        }
        return (WalkingBeans.of(routines.client()).find(Locomotion.class) != null) ? null : "it has no Locomotion bean";
    }

    @Override
    void startIfDue() {
        Request request = (running() == null) ? this.waiting.getAndSet(null) : null;
        if (request != null && request.epoch() == this.routines.play().epoch()) {
            this.epoch = request.epoch();
            this.goal.set(request.goal());
            start(null, TOPIC);
        }
    }

    @Override
    boolean isOver() {
        return this.waiting.get() != null || this.routines.play().epoch() != this.epoch;
    }

    private record Request(Point goal, int epoch) {}
}
