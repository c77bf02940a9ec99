package dev.asobi.spring.autoconfigure.internal.config;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import org.jspecify.annotations.Nullable;

/** Where the server is when no service connection says so. */
public record PropertiesConnectionDetails(AsobiProperties properties) implements AsobiConnectionDetails {

    @Override
    public String getUrl() {
        return this.properties.url();
    }

    @Override
    public @Nullable String getOpsSecret() {
        return PropertyValues.text("asobi.ops.secret", this.properties.ops().secret());
    }
}
