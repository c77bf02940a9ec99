package dev.asobi.spring.http;

import org.springframework.http.HttpRequest;

/**
 * Adds headers to every HTTP call and socket handshake, such as a gateway's token that changes. It may block. It runs on
 * the thread that makes the call, which for a sign-in, a handshake or a call that returns a future is one of the library's.
 *
 * <p>Under {@code asobi.headers}, a dot in a header's name is sent as {@code -}, so the environment variable
 * {@code ASOBI_HEADERS_X_API_KEY} sets the header {@code X-Api-Key}.
 *
 * <p>A header's value must be ASCII, on one line. You cannot set the headers that the client sets itself:
 * {@code Accept}, {@code Authorization}, {@code Proxy-Authorization}, {@code Connection}, {@code Content-Length},
 * {@code Content-Type}, {@code Cookie}, {@code Expect}, {@code Host}, {@code Transfer-Encoding}, {@code Upgrade} and
 * {@code Sec-WebSocket-*}. A property that breaks these rules fails start-up. A customizer that breaks them, or that
 * throws, fails the call with the code {@code headers_unavailable}.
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
