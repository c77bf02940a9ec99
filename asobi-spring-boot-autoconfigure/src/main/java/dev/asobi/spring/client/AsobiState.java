package dev.asobi.spring.client;

/** The state of a client's socket. */
public enum AsobiState {
    /** Signing in or opening its first socket. */
    CONNECTING,
    /** Authenticated. */
    CONNECTED,
    /** Replacing a socket that it lost. */
    RECONNECTING,
    /** It gave up: its credentials were refused, or its attempts ran out. */
    FAILED,
    /** It has no socket and wants none. */
    CLOSED
}
