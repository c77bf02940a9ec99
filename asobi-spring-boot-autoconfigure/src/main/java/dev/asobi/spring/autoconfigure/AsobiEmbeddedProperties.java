package dev.asobi.spring.autoconfigure;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.util.StringUtils;

/**
 * The {@code asobi.embedded} properties. The test module acts on them. They are declared here so that they are known, and
 * checked, without it.
 *
 * @param game Folder of a Lua game to play on an embedded server, unless asobi.url or a service connection names a server. Needs asobi-spring-boot-test.
 * @param port Loopback port of the embedded server. By default a free one.
 */
@ConfigurationProperties(prefix = "asobi.embedded", ignoreUnknownFields = false)
record AsobiEmbeddedProperties(
        @Nullable String game, @Nullable Integer port) {

    /** The embedded server sets the URL. Without one the client would fall back on the default, which may be another server. */
    void checkApplied(boolean hasUrl) {
        check(
                hasUrl || !StringUtils.hasText(this.game),
                "asobi.embedded.game is set, but the embedded server is not on the class path",
                "Add dev.asobi:asobi-spring-boot-test, and with test scope run spring-boot:test-run. For another server, set asobi.url");
        check(
                hasUrl || this.port == null,
                "asobi.embedded.port needs asobi.embedded.game",
                "Set that, or remove the port");
    }
}
