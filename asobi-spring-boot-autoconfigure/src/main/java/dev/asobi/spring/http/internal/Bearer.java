package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;

/** The token of one caller. Both methods may block, and throw {@link AsobiException}. */
public interface Bearer {

    /** Returns a token believed to be good, signing in first if need be. */
    String token();

    /** Returns another token after the server refused this one. */
    String renew(String refused);
}
