package dev.asobi.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;

/**
 * Where the Asobi server is. A bean of this type, such as a service connection's, takes precedence over {@code asobi.url}.
 *
 * <p>A service connection takes the secret from the container, as the server does: from the file that
 * {@code ASOBI_OPS_SECRET_FILE} names, or else from {@code ASOBI_OPS_SECRET}. If the file cannot be read, a warning is
 * logged and {@code asobi.ops.secret} applies. Reading that file has not been run against Docker.
 */
public interface AsobiConnectionDetails extends ConnectionDetails {

    /** {@return the server's URL, in any form that {@code asobi.url} takes} */
    String getUrl();

    /** {@return the bearer token of the ops routes, if known} */
    default @Nullable String getOpsSecret() {
        return null;
    }
}
