package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** One member of a fleet, from its initialization to its retirement. */
public final class Bot {

    final DefaultAsobiClient client;

    /** The lease or policy that has it. Changed under the lock of {@link Members}. */
    volatile @Nullable Object holder;

    private final BotSpec spec;

    private final List<Object> instances = new CopyOnWriteArrayList<>();

    private final int index;

    private final List<Runnable> retirement = new ArrayList<>(1);

    private int initialized;

    private boolean retired;

    Bot(DefaultAsobiClient client, int index, BotSpec spec) {
        this.client = client;
        this.index = index;
        this.spec = spec;
    }

    public DefaultAsobiClient client() {
        return this.client;
    }

    public int index() {
        return this.index;
    }

    /** Returns the value of an {@code @AsobiBotConfig} parameter. */
    public @Nullable Object config(Type type, boolean nullable) {
        return this.spec.config().as(ResolvableType.forType(type), nullable);
    }

    public void addInstance(Object instance) {
        this.instances.add(instance);
    }

    <T> List<T> instances(Class<T> type) {
        return this.instances.stream().filter(type::isInstance).map(type::cast).toList();
    }

    Map<String, ?> ctx() {
        return this.spec.plan().ctx();
    }

    /** Says whether it is, as far as it knows, in this world or match. */
    boolean isAt(String placeId) {
        AsobiPlace place = this.client.status().place();
        return place != null && placeId.equals(place.id());
    }

    /** A ticket outlives its socket, so a person could be matched with a bot that has left its fleet. */
    void cancelTicket() {
        if (this.client.commitments().stream().anyMatch((place) -> place.kind() == AsobiPlace.Kind.QUEUE)) {
            this.client.match().cancel();
        }
    }

    boolean isConnected() {
        return this.client.state() == AsobiState.CONNECTED;
    }

    synchronized boolean isInService() {
        return !this.retired;
    }

    synchronized boolean isInitialized(List<BotInitializer> initializers) {
        return this.retired || this.initialized == initializers.size();
    }

    /** Runs the constructors of bot classes, so the caller must hold no lock. One thread at a time initializes a bot. */
    void initialize(List<BotInitializer> initializers) {
        while (!isInitialized(initializers)) {
            Runnable destroy = initializers.get(this.initialized).initialize(this);
            if (!keep(destroy)) {
                retire();
            }
        }
        if (isInService()) {
            this.spec.config().checkAllRead();
        }
    }

    /** Keeps a destroy callback, and returns whether the bot's retirement is still to come. */
    private synchronized boolean keep(Runnable destroy) {
        this.retirement.add(destroy);
        this.initialized++;
        return !this.retired;
    }

    /** Runs the destroy callbacks after the lane's last event, while the socket is still there for a farewell. */
    CompletableFuture<Void> retire() {
        List<Runnable> steps;
        synchronized (this) {
            this.retired = true;
            steps = List.copyOf(this.retirement);
            this.retirement.clear();
        }
        this.client.drainLane();
        return steps.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : this.client.lane().last(() -> steps.forEach(Runnable::run));
    }
}
