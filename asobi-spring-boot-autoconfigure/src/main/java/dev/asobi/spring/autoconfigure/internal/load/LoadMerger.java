package dev.asobi.spring.autoconfigure.internal.load;

import dev.asobi.spring.autoconfigure.internal.config.PropertyValues;
import dev.asobi.spring.load.AsobiLoad;
import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.report.ReportFolder;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * {@code asobi.load.merge}: merges the shards' reports and exits, before any bean is made or any server is called. In a test
 * it leaves the merge to the {@link AsobiLoad} bean.
 */
public class LoadMerger implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    public static final String PROPERTY = "asobi.load.merge";

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        Binder binder = Binder.get(context.getEnvironment());
        binder.bind(PROPERTY, String.class).ifBound((path) -> {
            if (LoadLauncher.autoStarts(
                    binder.bind("asobi.load.auto-start", Boolean.class).orElse(null))) {
                LoadLauncher.requireHistograms(context.getClassLoader());
                ReportFolder folder = folder(path);
                LoadResult result = folder.merge();
                System.out.println(folder.summary(result));
                System.exit(LoadLauncher.exitCode(result));
            }
        });
    }

    public static ReportFolder folder(@Nullable String path) {
        return new ReportFolder(PropertyValues.path(PropertyValues.required(PROPERTY, path, "A merge")));
    }
}
