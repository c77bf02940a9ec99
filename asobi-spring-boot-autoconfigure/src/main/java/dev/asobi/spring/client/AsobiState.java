package dev.asobi.spring.client;

/** The state of a client's socket. */
public enum AsobiState {
    /** Signing in or opening its first socket. */
    CONNECTING,
    /** Authenticated. */
    CONNECTED,
    /** Replacing a socket that it lost. */
    RECONNECTING,
    /**
     * It gave up, because its credentials were refused or its attempts ran out. {@link AsobiClient#connect()} tries
     * again.
     */
    FAILED,
    /** It has no socket and wants none. */
    CLOSED
}
