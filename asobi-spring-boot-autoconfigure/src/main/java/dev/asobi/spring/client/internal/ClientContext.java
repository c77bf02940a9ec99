package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.internal.AuthContext;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.connection.internal.ConnectionContext;
import dev.asobi.spring.support.internal.concurrent.HeapBudget;
import dev.asobi.spring.support.internal.ratelimit.RateLimiter;

/** What a client needs from its deployment. */
record ClientContext(
        ClientSettings settings,
        ClientEnvironment environment,
        AuthContext auth,
        ConnectionContext connections,
        RateLimiter resyncs,
        HeapBudget laneBudget,
        ApplicationHooks hooks,
        Owner owner) {

    /** Whoever closes the clients in the end. It runs no user's code, so it can be called under a client's lock. */
    interface Owner {

        /** Once this is true the timers are gone, so nothing may wait on them. */
        boolean isClosed();

        /** Hears that a client has begun, or ceased, to have a socket or try for one. */
        void started(AsobiClient client, boolean started);
    }
}
