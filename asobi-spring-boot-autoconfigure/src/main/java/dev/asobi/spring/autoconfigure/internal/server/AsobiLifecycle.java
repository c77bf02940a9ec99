package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.client.AsobiPlace;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.client.internal.Ownership;
import dev.asobi.spring.client.internal.Ownerships;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import dev.asobi.spring.support.internal.concurrent.SystemThreads;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Connects once the listeners are in place, and drains before it disconnects. It can be stopped and started again. */
public class AsobiLifecycle implements SmartLifecycle {

    /** Before the web server takes requests, and after it has finished them. */
    private static final int PHASE = DEFAULT_PHASE - 4096;

    /** The share of a stop's time limit that another process has to take the idle players over. */
    private static final double HANDOVER_ENDS = 0.4;

    /** The share of the time limit after which work is cancelled. */
    private static final double WORK_ENDS = 0.8;

    /** The share by which the error handler must have had what was cancelled. */
    private static final double REPORTS_END = 0.92;

    /** The share by which the sockets are closed, so that Spring never has to give up waiting. */
    private static final double ALL_ENDS = 0.96;

    /** The most that is spent on destroy callbacks, or on requests that no listener waits for. */
    private static final Duration MAX_CLOSING_STEP = Duration.ofSeconds(5);

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private static final Log logger = LogFactory.getLog(AsobiLifecycle.class);

    private final Deployment deployment;

    private final @Nullable RegistryLocks locks;

    private final boolean awaitsStartup;

    private final ShutdownLimit shutdownLimit;

    /** {@code null} for a server from the builder, which cannot be started again. */
    private final @Nullable ConfigurableApplicationContext context;

    /** The clients that the last stop disconnected. */
    private volatile List<DefaultAsobiClient> toRestart = List.of();

    private volatile @Nullable CompletableFuture<Void> running;

    AsobiLifecycle(
            Deployment deployment,
            @Nullable RegistryLocks locks,
            boolean awaitsStartup,
            ShutdownLimit shutdownLimit,
            @Nullable ConfigurableApplicationContext context) {
        this.deployment = deployment;
        this.locks = locks;
        this.awaitsStartup = awaitsStartup;
        this.shutdownLimit = shutdownLimit;
        this.context = context;
    }

    @Override
    public void start() {
        if (isRunning()) {
            return;
        }
        setPhaseTimeout();
        List<DefaultAsobiFleet> fleets = DefaultAsobiFleets.managed(this.deployment.fleets());
        fleets.forEach(DefaultAsobiFleet::prepare);
        CompletableFuture<Void> running = new CompletableFuture<>();
        this.running = running;
        if (this.locks != null) {
            this.locks.start();
        }
        DefaultAsobiClient client = this.deployment.socketClient();
        if (client != null) {
            Ownership ownership =
                    this.deployment.runtime().ownerships().start(ClientGroup.DEFAULT, Ownership.Group.NONE);
            if (ownership != null) {
                client.joinGroup(ownership, 0, () -> false);
            }
            client.start();
        }
        this.toRestart.forEach(DefaultAsobiClient::start);
        this.toRestart = List.of();
        fleets.forEach(DefaultAsobiFleet::start);
        if (this.locks != null) {
            this.locks.fleetsStarted();
        }
        if (this.awaitsStartup) {
            try {
                new StartupWait().await();
            } catch (RuntimeException ex) {
                stop(true);
                throw ex;
            }
        }
        if (this.deployment.hasSockets()) {
            SystemThreads.keepAliveUntil(running);
        }
    }

    /** Only Boot's own lifecycle processor reads the property. Any other could stop waiting, and close beans under a drain. */
    private void setPhaseTimeout() {
        if (this.context != null
                && this.shutdownLimit.waitsForMatches()
                && this.context.getBean(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
                        instanceof DefaultLifecycleProcessor processor) {
            processor.setTimeoutForShutdownPhase(
                    PHASE, this.shutdownLimit.timeout().toMillis());
        }
    }

    @Override
    public void stop() {
        stop(this.context == null || this.context.isClosed());
    }

    /** Stops on a thread of its own, so that several servers share the one time limit. */
    @Override
    public void stop(Runnable callback) {
        Runnable stop = () -> {
            try {
                stop();
            } finally {
                callback.run();
            }
        };
        if (this.deployment.runtime().environment().scheduler() instanceof VirtualTime) {
            // There is one server, and its time moves only while the test's thread waits for it.
            stop.run();
        } else {
            SystemThreads.runOnce("asobi-shutdown", stop);
        }
    }

    /** Stops the clients. A final stop, which no start can follow, also retires the bots. */
    void stop(boolean isFinal) {
        CompletableFuture<Void> running = this.running;
        if (running == null) {
            return;
        }
        try {
            this.toRestart = new Shutdown(isFinal).run();
        } finally {
            this.running = null;
            running.complete(null);
        }
    }

    /** Retires the bots of a context that was stopped before it was closed. */
    public void close() {
        new Shutdown(true).retireBots();
    }

    @Override
    public boolean isRunning() {
        return this.running != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /**
     * One stop of a server's clients. Each finishes its lease, its match and then its listeners' work. All stay connected
     * until the last has, since one client's listener may use another.
     */
    private final class Shutdown {

        private final Deployment deployment = AsobiLifecycle.this.deployment;

        private final ShutdownLimit limit = AsobiLifecycle.this.shutdownLimit;

        private final List<DefaultAsobiFleet> fleets = DefaultAsobiFleets.managed(this.deployment.fleets());

        private final Scheduler scheduler =
                this.deployment.runtime().environment().scheduler();

        private final long start = this.scheduler.nanoTime();

        /** Whether no start can follow. */
        private final boolean isFinal;

        /** A lease can end long after this stop, and must not then drain a client that has been started again. */
        private volatile boolean isWaiting = true;

        Shutdown(boolean isFinal) {
            this.isFinal = isFinal;
        }

        /** Blocks until the clients are disconnected, and returns them. */
        List<DefaultAsobiClient> run() {
            Ownerships ownerships = this.deployment.runtime().ownerships();
            RegistryLocks locks = AsobiLifecycle.this.locks;
            CompletableFuture<Void> unlocked = (locks != null) ? locks.stop() : DONE;
            this.scheduler.awaitDone(CompletableFuture.allOf(unlocked, ownerships.handOver()), timeLeft(HANDOVER_ENDS));
            this.fleets.forEach(DefaultAsobiFleet::stop);
            if (!this.limit.waitsForMatches()) {
                this.fleets.forEach(DefaultAsobiFleet::recall);
            }
            boolean areLanesFree = finishWork();
            if (this.isFinal) {
                retireBots();
            }
            ownerships.close();
            List<DefaultAsobiClient> clients = started();
            awaitClosing(clients.stream().map(DefaultAsobiClient::drainSocket).toList(), "requests");
            clients.forEach(DefaultAsobiClient::disconnect);
            if (areLanesFree) {
                awaitClosing(
                        clients.stream()
                                .map((client) -> client.runner().drain())
                                .toList(),
                        "listeners");
            }
            return clients;
        }

        void retireBots() {
            awaitClosing(
                    this.fleets.stream()
                            .flatMap((fleet) -> fleet.retire().stream())
                            .toList(),
                    "destroy callbacks");
        }

        /** Lets the clients finish, cancels what is left at the limit, and says whether all of it has ended. */
        private boolean finishWork() {
            Map<DefaultAsobiClient, CompletableFuture<Void>> work = new LinkedHashMap<>();
            this.fleets.forEach((fleet) ->
                    fleet.members().forEach((bot) -> work.put(bot.client(), finish(bot.client(), bot.whenReleased()))));
            started().forEach((client) -> work.computeIfAbsent(client, (key) -> finish(client, DONE)));
            // A client that has lost its socket for good can still hold events.
            DefaultAsobiClient own = this.deployment.socketClient();
            if (own != null) {
                work.computeIfAbsent(own, (key) -> finish(own, DONE));
            }
            await(work.values(), timeLeft(WORK_ENDS));
            this.isWaiting = false;
            work.values().removeIf(CompletableFuture::isDone);
            if (work.isEmpty()) {
                return true;
            }
            logger.warn(this.deployment.runtime().logPrefix()
                    + "Cancelling the listeners, matches and leases of %d clients, such as %s. To give them longer, raise %s"
                            .formatted(
                                    work.size(), work.keySet().iterator().next().name(), ShutdownLimit.PROPERTY));
            List<CompletableFuture<Void>> reports = work.keySet().stream()
                    .map((client) -> client.runner().cancel())
                    .toList();
            this.fleets.forEach(DefaultAsobiFleet::recall);
            return awaitOrWarn(reports, timeLeft(REPORTS_END), "cancelled listeners and error reports");
        }

        private CompletableFuture<Void> finish(DefaultAsobiClient client, CompletableFuture<Void> released) {
            if (!this.limit.waitsForMatches()) {
                return client.runner().drain();
            }
            CompletableFuture<Void> free = released.thenCompose((done) -> client.whenMatchOver());
            if (!free.isDone()) {
                // It listens until the process that is taking over has it, so that no event falls between the two.
                free = free.thenCompose((over) -> this.scheduler.atMost(
                        this.deployment.runtime().ownerships().handOver(), MAX_CLOSING_STEP));
            }
            return free.thenCompose((over) -> {
                if (!this.isWaiting) {
                    return DONE;
                }
                CompletableFuture<Void> drained = client.runner().drain();
                withdraw(client);
                // A queued listener may have asked for another match.
                return drained.thenRun(() -> withdraw(client));
            });
        }

        /**
         * Takes a drained client out of its queue and its match. Only a final stop does, since leaving also suspends the
         * client's configured {@code join}, which a restart needs.
         */
        private void withdraw(DefaultAsobiClient client) {
            if (this.isFinal) {
                for (AsobiPlace place : client.commitments()) {
                    if (place.kind() == AsobiPlace.Kind.QUEUE) {
                        client.match().cancel();
                    } else if (place.kind() == AsobiPlace.Kind.MATCH) {
                        client.match().leave();
                    }
                }
            }
        }

        private List<DefaultAsobiClient> started() {
            return this.deployment.runtime().started().stream()
                    .map(DefaultAsobiClient.class::cast)
                    .toList();
        }

        private long timeLeft(double share) {
            return Math.max(
                    0, (long) (this.limit.timeout().toNanos() * share) - (this.scheduler.nanoTime() - this.start));
        }

        private void awaitClosing(List<CompletableFuture<Void>> steps, String what) {
            awaitOrWarn(steps, Math.min(timeLeft(ALL_ENDS), MAX_CLOSING_STEP.toNanos()), what);
        }

        private boolean awaitOrWarn(List<CompletableFuture<Void>> steps, long nanos, String what) {
            await(steps, nanos);
            long unfinished = steps.stream().filter((step) -> !step.isDone()).count();
            if (unfinished > 0) {
                logger.warn(this.deployment.runtime().logPrefix()
                        + "Stopping although the %s of %d clients have not finished".formatted(what, unfinished));
            }
            return unfinished == 0;
        }

        private void await(Collection<CompletableFuture<Void>> steps, long nanos) {
            this.scheduler.awaitDone(CompletableFuture.allOf(steps.toArray(CompletableFuture<?>[]::new)), nanos);
        }
    }

    /** {@code asobi.startup=await}: waits for the service's client and for one bot of each fleet, since a whole fleet can take minutes. */
    private final class StartupWait {

        private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(20);

        private static final long RETRY_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

        private final Deployment deployment = AsobiLifecycle.this.deployment;

        private final Scheduler scheduler =
                this.deployment.runtime().environment().scheduler();

        private final Duration timeout = this.deployment.runtime().settings().startupTimeout();

        void await() {
            long deadline = this.scheduler.nanoTime() + this.timeout.toNanos();
            DefaultAsobiClient client = this.deployment.client();
            if (this.deployment.isHttpOnly()) {
                awaitHttp(client, deadline);
            } else if (client != null) {
                awaitAny(List.of(client), deadline);
            }
            for (DefaultAsobiFleet fleet : DefaultAsobiFleets.managed(this.deployment.fleets())) {
                awaitAny(
                        fleet.bots().stream()
                                .map(DefaultAsobiClient.class::cast)
                                .toList(),
                        deadline);
            }
        }

        private void awaitAny(List<DefaultAsobiClient> clients, long deadline) {
            while (!clients.isEmpty() && clients.stream().noneMatch(StartupWait::needsNoWait)) {
                for (DefaultAsobiClient client : clients) {
                    if (client.state() == AsobiState.FAILED) {
                        throw failure(client.name() + " has given up", client.lastFailure());
                    }
                }
                if (hasTimedOut(deadline)) {
                    DefaultAsobiClient first = clients.get(0);
                    throw failure(first.name() + " did not connect in time", first.lastFailure());
                }
                this.scheduler.pause(CHECK_INTERVAL);
            }
        }

        /** A client that is closed after its start has logged out on purpose. */
        private static boolean needsNoWait(DefaultAsobiClient client) {
            AsobiState state = client.state();
            return state == AsobiState.CONNECTED
                    || state == AsobiState.CLOSED
                    || client.status().standby();
        }

        private void awaitHttp(@Nullable DefaultAsobiClient client, long deadline) {
            while (true) {
                try {
                    this.deployment.check().requireReady();
                    if (client != null) {
                        client.signIn();
                    }
                    return;
                } catch (AsobiException ex) {
                    if (AuthFailures.isFinal(ex) || hasTimedOut(deadline)) {
                        throw failure("The server could not be used", ex);
                    }
                }
                this.scheduler.pause(RETRY_INTERVAL);
            }
        }

        private boolean hasTimedOut(long deadline) {
            return this.scheduler.nanoTime() - deadline >= 0
                    || Thread.currentThread().isInterrupted();
        }

        private AsobiSetupException failure(String what, @Nullable AsobiException cause) {
            ServerBeans server = this.deployment.runtime().beans();
            boolean isRefusal = cause != null && AuthFailures.isFinal(cause);
            String problem = "%s. %s (%s, %s %d ms)"
                    .formatted(
                            isRefusal ? "Asobi refused the credentials" : "The Asobi server could not be reached",
                            what,
                            this.deployment.server(),
                            server.localize("asobi.startup-timeout"),
                            this.timeout.toMillis());
            String detail =
                    (cause != null) ? ". " + String.valueOf(cause.getMessage()).replaceFirst("[.]$", "") : "";
            String action = isRefusal
                    ? "Check asobi.auth, or the fleet's secret. If the account does not exist yet, set asobi.auth.register=true"
                    : "Check asobi.url and that the server is running. To start without it and connect later, set asobi.startup=background";
            AsobiSetupException failure = new AsobiSetupException(problem + detail, server.localize(action));
            failure.initCause(cause);
            return failure;
        }
    }

    /**
     * How long a shutdown may take.
     *
     * @param waitsForMatches whether matches and leases are given that time, as well as listeners
     */
    record ShutdownLimit(Duration timeout, boolean waitsForMatches) {

        static final String PROPERTY = "spring.lifecycle.timeout-per-shutdown-phase";

        private static final Duration SPRING_DEFAULT = Duration.ofSeconds(30);

        /** A test ends with matches under way that nobody will finish, and its suite should not wait for them. */
        private static final ShutdownLimit IN_TESTS = new ShutdownLimit(Duration.ofSeconds(2), false);

        /** Reads Spring's limit. A test has that only if it sets it itself, and not through the application's files. */
        static ShutdownLimit of(ConfigurableEnvironment environment) {
            Duration timeout =
                    Binder.get(environment).bind(PROPERTY, Duration.class).orElse(SPRING_DEFAULT);
            boolean isSetInCode = environment.getPropertySources().stream()
                    .anyMatch((source) -> source instanceof MapPropertySource
                            && !(source instanceof OriginTrackedMapPropertySource)
                            && source.containsProperty(PROPERTY));
            return (isSetInCode || !EmbeddedTestSupport.isInTest()) ? new ShutdownLimit(timeout, true) : IN_TESTS;
        }
    }
}
