package dev.asobi.spring.auth;

/**
 * Supplies credentials, such as from a vault. It is asked afresh at each sign-in, but not for a refresh. It may block:
 * it never runs on a timer or socket thread. If it throws, that sign-in fails and is tried again like any other.
 *
 * <p>If it supplied an access token and the server refuses that, it is asked for another. A provider that throws gives
 * the code {@code credentials_unavailable}.
 */
@FunctionalInterface
public interface AsobiCredentialsProvider {

    /** {@return the credentials to sign in with now} */
    AsobiCredentials credentials();
}
