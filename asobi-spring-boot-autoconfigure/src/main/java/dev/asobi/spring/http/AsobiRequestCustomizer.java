package dev.asobi.spring.http;

import org.springframework.http.HttpRequest;

/**
 * Adds headers to every HTTP call and socket handshake, such as a gateway's token that changes. It may block. It runs on
 * the thread that makes the call, which for a sign-in, a handshake or a call that returns a future is one of the library's.
 */
@FunctionalInterface
public interface AsobiRequestCustomizer {

    /**
     * Changes the headers, which begin as those of {@code asobi.headers}. Throwing, or setting a header that the client
     * sets itself, fails the call with {@code headers_unavailable}.
     *
     * @param request the method and URL, and the headers to add
     */
    void customize(HttpRequest request);
}
