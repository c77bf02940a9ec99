package dev.asobi.spring.ops;

import org.jspecify.annotations.Nullable;

/**
 * Names the person behind an operator call, for the server's audit rows. It is asked on the caller's thread at each call.
 * Without one, the name is that of Spring Security's principal, if there is one.
 */
@FunctionalInterface
public interface AsobiOperatorProvider {

    /** {@return the name, or {@code null} to send none} */
    @Nullable
    String operator();
}
