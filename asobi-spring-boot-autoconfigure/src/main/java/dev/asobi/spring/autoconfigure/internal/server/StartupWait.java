package dev.asobi.spring.autoconfigure.internal.server;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.internal.AuthFailures;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.internal.DefaultAsobiClient;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleet;
import dev.asobi.spring.fleet.internal.DefaultAsobiFleets;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ServerBeans;
import dev.asobi.spring.support.internal.concurrent.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code asobi.startup=await}: waits for the service's client and for one bot of each fleet, since a whole fleet can take minutes. */
final class StartupWait {

    private static final long CHECK_INTERVAL = TimeUnit.MILLISECONDS.toNanos(20);

    private static final long RETRY_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);

    private final Deployment deployment;

    private final Scheduler scheduler;

    private final Duration timeout;

    StartupWait(Deployment deployment) {
        this.deployment = deployment;
        this.scheduler = deployment.runtime().environment().scheduler();
        this.timeout = deployment.runtime().settings().startupTimeout();
    }

    void await() {
        long deadline = this.scheduler.nanoTime() + this.timeout.toNanos();
        DefaultAsobiClient client = this.deployment.client();
        if (this.deployment.isHttpOnly()) {
            awaitHttp(client, deadline);
        } else if (client != null) {
            awaitAny(List.of(client), deadline);
        }
        for (DefaultAsobiFleet fleet : DefaultAsobiFleets.managed(this.deployment.fleets())) {
            awaitAny(fleet.bots().stream().map(DefaultAsobiClient.class::cast).toList(), deadline);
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
