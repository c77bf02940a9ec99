package dev.asobi.spring.autoconfigure.internal.config;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import org.jspecify.annotations.Nullable;

/** Where the server is when no service connection says so. */
public final class PropertiesConnectionDetails implements AsobiConnectionDetails {

    private final AsobiProperties properties;

    public PropertiesConnectionDetails(AsobiProperties properties) {
        this.properties = properties;
    }

    @Override
    public String getUrl() {
        return this.properties.url();
    }

    @Override
    public @Nullable String getOpsSecret() {
        return ConfiguredAccess.secretOf(this.properties.ops());
    }
}
