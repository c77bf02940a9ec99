package dev.asobi.spring.auth;

import org.jspecify.annotations.Nullable;

/**
 * Supplies the {@code client_gate_token} that a server with a client gate wants from each call that can create an account:
 * a registration, and a guest's or OAuth sign-in. It is asked afresh for each, and may block.
 *
 * <p>A gate is a check such as a CAPTCHA. Set {@code asobi.client-gate-token} to send a fixed token with those calls,
 * from every client and bot. This bean is for tokens that work only once.
 *
 * <p>The gate refuses with {@code client_gate_denied}. The client then tries again, as {@code asobi.reconnect} says.
 */
@FunctionalInterface
public interface AsobiGateTokenProvider {

    /** {@return the token, or {@code null} to send none} If it throws, that sign-in fails and is tried again. */
    @Nullable
    String token();
}
