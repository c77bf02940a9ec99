package dev.asobi.spring.ops;

/**
 * Supplies the credential of the operator routes in place of {@code asobi.ops.secret}, for a hosted deployment whose
 * tokens are minted and expire. It is asked on the caller's thread at each call, so keep a token while it lasts.
 */
@FunctionalInterface
public interface AsobiOpsTokenProvider {

    /** {@return the token to send now, without {@code Bearer}} Throwing fails the call with {@code credentials_unavailable}. */
    String token();
}
