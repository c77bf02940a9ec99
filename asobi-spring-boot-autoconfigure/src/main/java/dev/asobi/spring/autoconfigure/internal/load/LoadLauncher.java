package dev.asobi.spring.autoconfigure.internal.load;

import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.autoconfigure.AsobiLoadProperties;
import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.autoconfigure.internal.server.EmbeddedTestSupport;
import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.LoadRunner;
import dev.asobi.spring.load.internal.report.ReportFolder;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.util.ClassUtils;

/** Makes the application a load run, and has a run write its report before the application closes, as on Ctrl-C. */
public final class LoadLauncher implements ApplicationListener<ApplicationEvent> {

    private final LoadRunner runner;

    private final ConfigurableApplicationContext context;

    private final boolean autoStart;

    private final AtomicBoolean isDue = new AtomicBoolean();

    public LoadLauncher(LoadRunner runner, AsobiLoadProperties load, ConfigurableApplicationContext context) {
        this.runner = runner;
        this.context = context;
        this.autoStart = autoStarts(load.autoStart());
    }

    /** Says whether a run or a merge begins by itself and then ends the JVM. By default it does, except in a test. */
    static boolean autoStarts(@Nullable Boolean configured) {
        return (configured != null) ? configured : !EmbeddedTestSupport.isInTest();
    }

    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof ContextClosedEvent closed && this.context.equals(closed.getApplicationContext())) {
            this.runner.stop();
        } else if (event instanceof ApplicationReadyEvent ready && this.context.equals(ready.getApplicationContext())) {
            this.isDue.set(this.autoStart);
        } else if (event instanceof AvailabilityChangeEvent<?> change
                && change.getState() == ReadinessState.ACCEPTING_TRAFFIC
                && this.isDue.getAndSet(false)) {
            // Boot publishes this next. A run never returns, so begun earlier it would starve the other ready
            // listeners.
            runAndExit();
        }
    }

    private void runAndExit() {
        int code = exitCode(this.runner.run(true));
        // During the JVM's own shutdown this call blocks, and the signal's exit code stands.
        System.exit(this.runner.isStopped() ? code : SpringApplication.exit(this.context, () -> code));
    }

    /** Leaves 1 to an application that fails to start. */
    static int exitCode(LoadResult result) {
        return switch (result.verdict()) {
            case PASSED -> 0;
            case BREACHED -> 2;
            case UNTRUSTED -> 3;
        };
    }

    public static void requireHistograms(@Nullable ClassLoader classLoader) {
        check(
                ClassUtils.isPresent("org.HdrHistogram.Histogram", classLoader),
                "asobi.load needs HdrHistogram, which is not on the class path",
                "Add org.hdrhistogram:HdrHistogram, or spring-boot-starter-actuator, which brings it");
    }

    /**
     * {@code asobi.load.merge}: merges the shards' reports and exits, before any bean is made or any server is called. In a test
     * it leaves the merge to the {@link AsobiLoad} bean.
     */
    public static final class Merger implements ApplicationContextInitializer<ConfigurableApplicationContext> {

        public static final String PROPERTY = "asobi.load.merge";

        @Override
        public void initialize(ConfigurableApplicationContext context) {
            Binder binder = Binder.get(context.getEnvironment());
            binder.bind(PROPERTY, String.class).ifBound((path) -> {
                if (autoStarts(
                        binder.bind("asobi.load.auto-start", Boolean.class).orElse(null))) {
                    requireHistograms(context.getClassLoader());
                    ReportFolder folder = folder(path);
                    LoadResult result = folder.merge();
                    System.out.println(folder.summary(result));
                    System.exit(exitCode(result));
                }
            });
        }

        public static ReportFolder folder(@Nullable String path) {
            return new ReportFolder(PropertyValues.path(PropertyValues.required(PROPERTY, path, "A merge")));
        }
    }
}
