package dev.asobi.spring.ops;

import org.jspecify.annotations.Nullable;

/**
 * Names the person behind an operator call, for the server's audit rows. It is asked on the caller's thread at each call.
 * Without one, the name is that of Spring Security's principal, if there is one.
 *
 * <p>The server's audit log records erasures, purges and an extension's actions other than GET. It records no search,
 * no export and no erase whose confirmation was refused. It takes the operator's name from the header
 * {@code x-asobi-operator}.
 *
 * <p>The server drops a name that is too long or has unusual characters. The starter therefore percent-encodes commas,
 * {@code %} and characters outside ASCII, and cuts the result to 64 bytes. With a minted token, the server uses the
 * token's own subject.
 */
@FunctionalInterface
public interface AsobiOperatorProvider {

    /** {@return the name, or {@code null} to send none} */
    @Nullable
    String operator();
}
