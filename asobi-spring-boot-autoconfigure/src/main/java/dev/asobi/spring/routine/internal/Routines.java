package dev.asobi.spring.routine.internal;

import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.MatchSnapshot;
import dev.asobi.spring.client.internal.dispatch.Delivery;
import dev.asobi.spring.client.internal.dispatch.LaneRunner;
import dev.asobi.spring.client.internal.dispatch.Listener;
import dev.asobi.spring.client.internal.dispatch.OrderedCalls;
import dev.asobi.spring.client.internal.dispatch.PlayState;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.navigation.internal.DefaultNavigationMap;
import dev.asobi.spring.navigation.internal.Navigator;
import dev.asobi.spring.protocol.WorldTerrain;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.support.internal.concurrent.Lane;
import dev.asobi.spring.support.internal.concurrent.RunTimes;
import dev.asobi.spring.world.WorldView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ObjectUtils;

/**
 * The routines of one client. Whatever may start one, cancel one or meet its condition queues this object
 * on the lane, where it checks them all. It is queued at most once at a time. Testing the conditions is its quick part, and
 * no routine's thread wakes unless that decides one.
 */
public final class Routines implements PlayState.Watcher, Lane.Quick {

    /** A condition may read what no event announces, such as a shared bean. */
    private static final long CONDITION_POLL_INTERVAL = TimeUnit.SECONDS.toNanos(1);

    private static final long CONDITION_POLL_GRID = TimeUnit.MILLISECONDS.toNanos(20);

    private final AtomicBoolean isQueued = new AtomicBoolean();

    private final SlowCalls slowCalls = new SlowCalls(this);

    /** The leave count as of the event that the lane has reached, which may be behind the current one. */
    private final AtomicInteger leaveCountOnLane;

    private final DefaultAsobiClient client;

    private final @Nullable BotMap map;

    private volatile Starter[] starters = {};

    /** Whether more has happened than a change to what the conditions read. */
    private volatile boolean mustReconcile;

    private volatile boolean hasConditions;

    private volatile boolean isTimerSet;

    private volatile @Nullable Stepper stepper;

    private @Nullable RequestedRoutines requested;

    private Routines(DefaultAsobiClient client) {
        NavigationMap map = WalkingBeans.of(client).find(NavigationMap.class);
        this.client = client;

        this.map = (map != null) ? new BotMap(client, DefaultNavigationMap.of(map)) : null;
        this.leaveCountOnLane = new AtomicInteger(play().leaveCount());
    }

    /** Returns a client's routines, which it has from the first call on. */
    public static synchronized Routines of(DefaultAsobiClient client) {
        if (client.runner().play().watcher() instanceof Routines routines) {
            return routines;
        }
        Routines routines = new Routines(client);
        client.watchPlay(routines);

        return routines;
    }

    @Override
    public Listener.@Nullable Handler terrainHandler() {
        return (this.map != null && this.map.readsTerrain())
                ? (delivery, topic) -> addTerrain(delivery.require(WorldTerrain.class, topic))
                : null;
    }

    private void addTerrain(WorldTerrain terrain) {
        // The lane can be behind, with the terrain of a world that the player has left.
        if (this.map != null && this.leaveCountOnLane.get() == play().leaveCount()) {
            this.map.addTerrain(terrain);
        }
    }

    /** Says where each of a client's routines is. It reads their threads' stacks, so they keep no record for it. */
    public static List<RoutineReport> report(DefaultAsobiClient client) {
        List<RoutineReport> reports = new ArrayList<>();
        if (client.runner().play().watcher() instanceof Routines routines) {
            for (Starter starter : routines.starters) {
                RunningRoutine running = starter.running();
                if (running != null) {
                    reports.add(RoutineReport.of(starter.name, running.thread.stack()));
                }
            }
        }
        return reports;
    }

    /** Runs a routine whenever the client is in play. */
    public void whileInPlay(String name, RoutineBody body) {
        add(new PlayStarter(this, name, body));
        scheduleReconcile();
    }

    /** Returns a listener's or a schedule's handler, whose calls run as routines, in their order for each key. */
    public OrderedCalls inOrder(String name, RoutineBody body, OrderedCalls.@Nullable Keys keys) {
        return new OrderedCalls(
                runner(), this.client.settings(), Objects.requireNonNull(body.method()), keys, (event, topic) -> {
                    int leaveCount = this.leaveCountOnLane.get();
                    return (conversation) ->
                            start(new CallStarter(this, name, body, leaveCount, conversation), event, topic);
                });
    }

    /** Returns the starter of the inspector's walks, which a client has only once it has been sent somewhere. */
    synchronized ManualWalk manualWalk() {
        for (Starter starter : this.starters) {
            if (starter instanceof ManualWalk manual) {
                return manual;
            }
        }
        ManualWalk manual = new ManualWalk(this);
        add(manual);
        return manual;
    }

    /** Runs some steps as a routine. Safe on any thread. */
    public <T extends @Nullable Object> CompletableFuture<T> run(Function<Routine, T> steps) {
        return this.client.toUserFuture(requested().run(steps));
    }

    private synchronized RequestedRoutines requested() {
        if (this.requested == null) {
            this.requested = new RequestedRoutines(this);
        }
        return this.requested;
    }

    /** Runs a call up to its first wait, and completes when it has ended. Called on the lane. */
    CompletableFuture<Void> start(CallStarter starter, @Nullable Delivery event, String topic) {
        add(starter);
        starter.start(event, topic);
        return starter.done;
    }

    boolean anyRunning(Predicate<RunningRoutine> test) {
        for (Starter starter : this.starters) {
            RunningRoutine running = starter.running();
            if (running != null && test.test(running)) {
                return true;
            }
        }
        return false;
    }

    private synchronized void add(Starter starter) {
        this.starters = ObjectUtils.addObjectToArray(this.starters, starter);
    }

    synchronized void remove(Starter starter) {
        this.starters =
                Arrays.stream(this.starters).filter((other) -> other != starter).toArray(Starter[]::new);
    }

    @Override
    public void playChanged() {
        scheduleReconcile();
    }

    @Override
    public void placeLeft(int leaveCount) {
        Runnable update = () -> this.leaveCountOnLane.accumulateAndGet(leaveCount, Math::max);
        if (lane().offer(update) == Backlog.Outcome.FULL) {
            update.run();
        }
    }

    @Override
    public void mayHaveChanged() {
        if (this.hasConditions) {
            queue();
        }
    }

    /**
     * Tests the conditions after a routine or a step has run, which may have changed what they read. The caller has the
     * lane, so this costs neither a task nor another thread's wake-up.
     */
    void testConditions() {
        // First, so that a view which comes during the test queues another.
        pollIfNeeded();
        if (this.hasConditions && !this.isQueued.get() && anyRunning(RunningRoutine::isDue)) {
            queue();
        }
    }

    void scheduleReconcile() {
        this.mustReconcile = true;
        queue();
    }

    private void queue() {
        if (this.isQueued.compareAndSet(false, true)) {
            lane().force(this);
        }
    }

    @Override
    public boolean runQuickPart() {
        this.isQueued.set(false);
        if (this.mustReconcile || anyRunning(RunningRoutine::isDue)) {
            return false;
        }
        pollIfNeeded();
        return true;
    }

    @Override
    public RunTimes times() {
        return runner().group().routineTimes();
    }

    @Override
    public void stalled(Thread thread) {
        this.slowCalls.blocked(thread);
    }

    /** Resumes the routines that are cancelled or whose condition is decided, and starts those that are due. */
    @Override
    public void run() {
        this.mustReconcile = false;
        if (this.map != null) {
            this.map.update();
        }
        Starter[] starters = this.starters;
        // Every routine of one time in play has unwound before any of the next starts.
        for (Starter starter : starters) {
            RunningRoutine running = starter.running();
            if (running != null) {
                running.reconcile();
            }
        }
        for (Starter starter : starters) {
            starter.startIfDue();
        }
        pollIfNeeded();
    }

    private void pollIfNeeded() {
        this.hasConditions = anyRunning(RunningRoutine::hasConditions);
        if (this.hasConditions && !this.isTimerSet) {
            this.isTimerSet = true;
            lane().timers().schedule(this::pollConditions, CONDITION_POLL_INTERVAL, CONDITION_POLL_GRID);
        }
    }

    private void pollConditions() {
        this.isTimerSet = false;
        mayHaveChanged();
    }

    WorldView view() {
        MatchSnapshot match = this.client.startedMatch();
        return (match != null) ? match.view() : this.client.world().view();
    }

    Stepper stepper() {
        Stepper stepper = this.stepper;
        if (stepper == null) {
            if (this.map == null) {
                WalkingBeans.of(this.client).requireNone(NavigationMap.class);
            }
            stepper = new Stepper(this, WalkingBeans.of(this.client).requireLocomotion());
            this.stepper = stepper;
        }
        return stepper;
    }

    @Nullable
    Navigator currentNavigator() {
        if (this.map != null) {
            this.map.update();
        }
        return navigator();
    }

    WalkReport walkReport() {
        Stepper stepper = this.stepper;
        return (stepper != null) ? stepper.report(navigator()) : new WalkReport(navigator(), List.of(), null);
    }

    private @Nullable Navigator navigator() {
        return (this.map != null) ? this.map.navigator() : null;
    }

    SlowCalls slowCalls() {
        return this.slowCalls;
    }

    long now() {
        return this.client.environment().scheduler().nanoTime();
    }

    DefaultAsobiClient client() {
        return this.client;
    }

    LaneRunner runner() {
        return this.client.runner();
    }

    Lane lane() {
        return this.client.lane();
    }

    PlayState play() {
        return runner().play();
    }
}
