package dev.asobi.spring.autoconfigure;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.service.connection.ConnectionDetails;

/** Where the Asobi server is. A bean of this type, such as a service connection's, takes precedence over {@code asobi.url}. */
public interface AsobiConnectionDetails extends ConnectionDetails {

    /** {@return the server's URL, in any form that {@code asobi.url} takes} */
    String getUrl();

    /** {@return the bearer token of the ops routes, if known} */
    default @Nullable String getOpsSecret() {
        return null;
    }
}
