package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;
import org.jspecify.annotations.Nullable;

/** The token of one caller. Getting one may block, and throw {@link AsobiException}. */
public interface Bearer {

    /** Returns a token believed to be good, signing in first if need be. */
    String token();

    /** Returns another token after the server refused this one. */
    String renew(String refused);

    /** Returns the id of the token's player, or an empty string if the bearer does not know it. It may block. */
    default String playerId() {
        return "";
    }

    /** Returns the caller's cookies, if it also uses them for something else. */
    default @Nullable Cookies cookies() {
        return null;
    }
}
