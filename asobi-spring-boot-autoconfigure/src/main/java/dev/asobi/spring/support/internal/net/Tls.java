package dev.asobi.spring.support.internal.net;

import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * What sockets and HTTP calls need from an SSL bundle.
 *
 * @param context the keys and trust
 * @param protocols the enabled protocols, or {@code null} for the defaults
 * @param ciphers the enabled cipher suites, or {@code null} for the defaults
 */
public record Tls(SSLContext context, String @Nullable [] protocols, String @Nullable [] ciphers) {

    /** Returns parameters that also check the server's host name. */
    public SSLParameters parameters() {
        SSLParameters parameters = new SSLParameters(this.ciphers, this.protocols);
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        return parameters;
    }
}
