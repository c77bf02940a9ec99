package dev.asobi.spring.ops;

/**
 * Supplies the credential of the operator routes in place of {@code asobi.ops.secret}, for a hosted deployment whose
 * tokens are minted and expire. It is asked on the caller's thread at each call, so keep a token while it lasts.
 *
 * <p>Asobi Cloud, the hosted service, has no ops secret. Its operator tokens last at most 15 minutes. According to
 * Asobi's guide, Cloud mints a token only for a browser session, so an unattended service cannot get one. It also has
 * no extensions, OAuth, in-app purchases, client gate or {@code submit} of scores, and its rate limits cannot be
 * raised.
 */
@FunctionalInterface
public interface AsobiOpsTokenProvider {

    /** {@return the token to send now, without {@code Bearer}} Throwing fails the call with {@code credentials_unavailable}. */
    String token();
}
