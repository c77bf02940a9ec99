package dev.asobi.spring.client;

import dev.asobi.spring.auth.SignIn;
import java.util.Optional;

/**
 * A client's calls that change its account. They go over HTTP, and block. Implemented by the library only.
 *
 * <p>{@code signIn()} returns who is signed in: the {@code playerId}, the {@code username}, whether the account is a
 * {@code guest}, and whether that sign-in {@code created} it. It is empty before the first sign-in, after a logout,
 * and for an access token that you gave.
 *
 * <ul>
 *   <li>{@code upgrade(username, password)} gives a guest a name and a password. The tokens are replaced, and the
 *       socket stays open. This client signs in with the password. Configure that before the next start, since the old
 *       device would make a new guest.
 *   <li>{@code link(provider, token)} and {@code unlink(provider)} add and remove an OAuth identity. The tokens and the
 *       socket are not affected.
 *   <li>{@code logOut()} ends the session. The tokens are revoked and removed, and the socket is closed. Calls fail
 *       with {@code auth.logged_out} until you call {@code connect()}.
 *   <li>{@code forgetGuestDevice()} logs out and removes the stored device. The tokens are revoked and removed, and the
 *       socket is closed. {@code connect()} makes a new guest. The old one cannot be recovered.
 *   <li>{@code erase()}, or {@code erase(password)} if there is one, deletes the account. The tokens are removed, and
 *       the socket is closed. This client's calls fail with {@code auth.erased} for good. A later start with a guest
 *       device or {@code register} makes a new account.
 * </ul>
 *
 * <p>If the server cannot be told of a logout, the client is logged out all the same and the call throws. Call it
 * again to revoke the tokens.
 *
 * <p>If the reply to an erase is lost, the client tries only a refresh, and takes a refusal to mean that the account
 * is gone. The server admits three erases a minute from one address, and its 429 is thrown to the caller.
 */
public interface AsobiAccount {

    /** {@return who is signed in, or nothing before the first sign-in, after a logout, and for a given token} */
    Optional<SignIn> signIn();

    /** Gives a guest a name and a password, with which this client signs in from now on. */
    SignIn upgrade(String username, String password);

    /** Links an OAuth identity. */
    void link(String provider, String token);

    /** Unlinks an OAuth identity. */
    void unlink(String provider);

    /** Disconnects and revokes the tokens. Only {@link AsobiClient#connect()} signs in again. */
    void logOut();

    /** Logs out and removes the stored guest device, so that the next sign-in makes a new guest. */
    void forgetGuestDevice();

    /** Erases an account that has no password. The client never signs in again. */
    void erase();

    /** Erases an account that has a password. The client never signs in again. */
    void erase(String password);
}
