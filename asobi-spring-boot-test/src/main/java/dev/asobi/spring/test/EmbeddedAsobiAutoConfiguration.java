package dev.asobi.spring.test;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Import;

/**
 * Auto-configuration for {@code asobi.embedded.game}, unless the application has connection details. It knows the client by
 * name only, since this module does not depend on it.
 */
@AutoConfiguration(
        beforeName = "dev.asobi.spring.autoconfigure.AsobiAutoConfiguration",
        afterName = "org.springframework.boot.testcontainers.service.connection.ServiceConnectionAutoConfiguration")
@ConditionalOnBooleanProperty(name = "asobi.enabled", matchIfMissing = true)
@ConditionalOnMissingBean(type = "dev.asobi.spring.autoconfigure.AsobiConnectionDetails")
@Import(DevelopmentServerRegistrar.class)
final class EmbeddedAsobiAutoConfiguration {}
