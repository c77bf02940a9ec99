package dev.asobi.spring.autoconfigure;

import org.jspecify.annotations.Nullable;

/** Where the server is when no service connection says so. */
final class PropertiesConnectionDetails implements AsobiConnectionDetails {

    private final AsobiProperties properties;

    PropertiesConnectionDetails(AsobiProperties properties) {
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
