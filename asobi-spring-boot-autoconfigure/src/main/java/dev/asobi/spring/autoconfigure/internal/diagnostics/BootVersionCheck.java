package dev.asobi.spring.autoconfigure.internal.diagnostics;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.Environment;

/** Says that Spring Boot is too old, before a missing class says something else. It uses only what Boot 3 has too. */
final class BootVersionCheck implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        verify(SpringBootVersion.getVersion(), context.getEnvironment());
    }

    static void verify(@Nullable String version, Environment environment) {
        check(
                version == null
                        || !version.matches("[123][.].*")
                        || "false".equalsIgnoreCase(environment.getProperty("asobi.enabled")),
                "The Asobi starter needs Spring Boot 4.0 or later, and this application runs on " + version,
                "Upgrade Spring Boot, or remove the starter");
    }
}
