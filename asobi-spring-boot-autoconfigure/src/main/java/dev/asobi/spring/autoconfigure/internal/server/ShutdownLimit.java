package dev.asobi.spring.autoconfigure.internal.server;

import java.time.Duration;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/**
 * How long a shutdown may take.
 *
 * @param waitsForMatches whether matches and leases are given that time, as well as listeners
 */
record ShutdownLimit(Duration timeout, boolean waitsForMatches) {

    static final String PROPERTY = "spring.lifecycle.timeout-per-shutdown-phase";

    private static final Duration SPRING_DEFAULT = Duration.ofSeconds(30);

    /** A test ends with matches under way that nobody will finish, and its suite should not wait for them. */
    private static final ShutdownLimit IN_TESTS = new ShutdownLimit(Duration.ofSeconds(2), false);

    /** Reads Spring's limit. A test has that only if it sets it itself, and not through the application's files. */
    static ShutdownLimit of(ConfigurableEnvironment environment) {
        Duration timeout =
                Binder.get(environment).bind(PROPERTY, Duration.class).orElse(SPRING_DEFAULT);
        boolean isSetInCode = environment.getPropertySources().stream()
                .anyMatch((source) -> source instanceof MapPropertySource
                        && !(source instanceof OriginTrackedMapPropertySource)
                        && source.containsProperty(PROPERTY));
        return (isSetInCode || !EmbeddedTestSupport.isInTest()) ? new ShutdownLimit(timeout, true) : IN_TESTS;
    }
}
