package dev.asobi.spring.client;

import dev.asobi.spring.auth.SignIn;
import java.util.Optional;

/** A client's calls that change its account. They go over HTTP, and block. Implemented by the library only. */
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
