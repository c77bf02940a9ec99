package dev.asobi.spring.support;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import java.time.Duration;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Gives each test class the same waits and log levels, whichever classes its JVM has run before. JUnit finds it by itself. */
public final class TestDefaults implements BeforeAllCallback {

    /** The limit on a wait for something that must happen. Only a failing test waits so long. */
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    public static final Duration POLL_INTERVAL = Duration.ofMillis(10);

    /**
     * Returns the seeds of a seeded run. {@code -DNAME.seed} sets the first and {@code -DNAME.seeds} their number, which is
     * otherwise one unless the build includes the slow tests.
     */
    public static LongStream seeds(String name, int withSlowTests) {
        long first = Long.getLong(name + ".seed", 1);
        return LongStream.range(
                first, first + Long.getLong(name + ".seeds", Boolean.getBoolean("all-seeds") ? withSlowTests : 1));
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        Awaitility.setDefaultTimeout(PATIENCE);
        Awaitility.setDefaultPollInterval(POLL_INTERVAL);
        // Logback's own default is DEBUG, and a logging.level property outlives its application.
        for (Logger logger : ((LoggerContext) LoggerFactory.getILoggerFactory()).getLoggerList()) {
            logger.setLevel(logger.getName().equals(Logger.ROOT_LOGGER_NAME) ? Level.INFO : null);
        }
    }
}
