package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.dispatch.Topics;
import dev.asobi.spring.fleet.BotLease;
import dev.asobi.spring.http.players.ProfileUpdate;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.ClientGroup;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ObjectUtils;

/** One member of a fleet, from its initialization to its retirement. */
public final class Bot {

    static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    final DefaultAsobiClient client;

    /** The lease or policy that has it. Changed under the lock of the {@link BotPool}. */
    volatile @Nullable Object holder;

    private final BotSpec spec;

    private final int index;

    private final List<Runnable> destroyCallbacks = new ArrayList<>(1);

    private volatile Object[] instances = {};

    private volatile CompletableFuture<Void> released = DONE;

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

    public synchronized void addInstance(Object instance) {
        this.instances = ObjectUtils.addObjectToArray(this.instances, instance);
    }

    <T> List<T> instances(Class<T> type) {
        return Arrays.stream(this.instances)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    public Map<String, ?> ctx() {
        return this.spec.plan().ctx();
    }

    boolean hasConfiguredPlace() {
        return this.spec.plan().request() != null;
    }

    /** Returns the place in which it is, as far as it knows, if that is of this kind. */
    public Optional<AsobiPlace> place(AsobiPlace.Kind kind) {
        return Optional.ofNullable(this.client.status().place()).filter((place) -> place.kind() == kind);
    }

    /** Says whether it is, as far as it knows, in this world or match. */
    public boolean isAt(String placeId) {
        AsobiPlace place = this.client.status().place();
        return place != null && placeId.equals(place.id());
    }

    /** Says whether it is in a place of this kind, is joining one, or is to return to one. */
    public boolean isCommittedTo(AsobiPlace.Kind kind) {
        return this.client.commitments().stream().anyMatch((place) -> place.kind() == kind);
    }

    /** A ticket outlives its socket, so a person could be matched with a bot that has left its fleet. */
    void cancelTicket() {
        if (isCommittedTo(AsobiPlace.Kind.QUEUE)) {
            this.client.match().cancel();
        }
    }

    /** Says whether it has to finish in this process: it is under a lease, in a match, or queued for one by a policy. */
    boolean isBusy() {
        Object holder = this.holder;
        return holder instanceof BotLease
                || this.client.commitments().stream()
                        .anyMatch((place) -> place.kind() == AsobiPlace.Kind.MATCH
                                || (holder != null && place.kind() == AsobiPlace.Kind.QUEUE));
    }

    public boolean isConnected() {
        return this.client.state() == AsobiState.CONNECTED;
    }

    public synchronized boolean isInService() {
        return !this.retired;
    }

    synchronized boolean isInitialized(List<BotInitializer> initializers) {
        return this.retired || this.initialized == initializers.size();
    }

    /** Runs the constructors of bot classes, so the caller must hold no lock. One thread at a time initializes a bot. */
    void initialize(List<BotInitializer> initializers) {
        while (!isInitialized(initializers)) {
            Runnable destroy = initializers.get(this.initialized).initialize(this);
            if (!addDestroyCallback(destroy)) {
                retire();
            }
        }
        if (isInService()) {
            this.spec.config().checkAllRead();
        }
    }

    /** Keeps a destroy callback, and returns whether the bot's retirement is still to come. */
    private synchronized boolean addDestroyCallback(Runnable destroy) {
        this.destroyCallbacks.add(destroy);
        this.initialized++;
        return !this.retired;
    }

    /** Runs the destroy callbacks after the lane's last event, while the socket is still there for their last frames. */
    CompletableFuture<Void> retire() {
        List<Runnable> steps;
        synchronized (this) {
            this.retired = true;
            steps = List.copyOf(this.destroyCallbacks);
            this.destroyCallbacks.clear();
        }
        this.client.runner().stop();
        return steps.isEmpty() ? DONE : this.client.lane().last(() -> steps.forEach(Runnable::run));
    }

    /** Sets the display name once the bot has connected, since registering names neither a guest nor an older account. */
    void setDisplayNameOnConnect(String name, ClientGroup fleet) {
        AtomicBoolean sent = new AtomicBoolean();
        this.client.on(Topics.STATE, AsobiStateEvent.class, (event) -> {
            if (event.state() == AsobiState.CONNECTED && sent.compareAndSet(false, true)) {
                this.client.blockingExecutor().execute(() -> updateDisplayName(name, sent, fleet));
            }
        });
    }

    private void updateDisplayName(String name, AtomicBoolean sent, ClientGroup fleet) {
        try {
            this.client
                    .api()
                    .players()
                    .update(this.client.playerId(), ProfileUpdate.create().displayName(name));
        } catch (AsobiException ex) {
            sent.set(false);
            String message = "%s could not set its display name, and will try again when it next connects or moves. %s";
            fleet.log().warn("display name", () -> message.formatted(this.client.name(), ex.getMessage()));
        }
    }

    /** Completes once no lease or policy has the bot, perhaps under the fleet's lock. */
    public CompletableFuture<Void> whenReleased() {
        return this.released.copy();
    }

    void hold(Object holder) {
        this.released = new CompletableFuture<>();
        this.holder = holder;
    }

    void release() {
        this.holder = null;
        this.released.complete(null);
    }

    /** Says whether this lease or policy has the bot. Nobody has one that has left its fleet. */
    public boolean isHeldBy(Object holder) {
        return this.holder == holder;
    }
}
