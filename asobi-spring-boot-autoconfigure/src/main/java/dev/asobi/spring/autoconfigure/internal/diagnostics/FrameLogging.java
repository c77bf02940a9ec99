package dev.asobi.spring.autoconfigure.internal.diagnostics;

import dev.asobi.spring.client.internal.ServerRuntime;
import dev.asobi.spring.recorder.internal.FrameLoggers;
import dev.asobi.spring.support.internal.ServerBeans;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerConfiguration;
import org.springframework.boot.logging.LoggingSystem;

/** Tells a server's clients which frame loggers are on. */
public final class FrameLogging {

    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private FrameLogging() {}

    /** Reads the levels now, and goes on reading them if Actuator can change them, which it does with no event. */
    public static void follow(ServerRuntime runtime, ServerBeans beans) {
        LoggingSystem logging = beans.shared(LoggingSystem.class);
        if (logging == null) {
            return;
        }
        String prefix = FrameLoggers.BASE + (beans.isDefault() ? "" : ".servers." + beans.server());
        Runnable read = () -> runtime.logFrames(new FrameLoggers(prefix, traces(logging)));
        read.run();
        if (beans.factory().containsBean("loggersEndpoint")) {
            runtime.environment().scheduler().repeat(read, INTERVAL, INTERVAL);
        }
    }

    private static Map<String, Boolean> traces(LoggingSystem logging) {
        Map<String, Boolean> traces = new HashMap<>();
        for (LoggerConfiguration logger : logging.getLoggerConfigurations()) {
            LogLevel level = logger.getConfiguredLevel();
            if (level != null) {
                boolean isRoot = logger.getName().equals(LoggingSystem.ROOT_LOGGER_NAME);
                traces.put(isRoot ? "" : logger.getName(), level == LogLevel.TRACE);
            }
        }
        return traces;
    }
}
