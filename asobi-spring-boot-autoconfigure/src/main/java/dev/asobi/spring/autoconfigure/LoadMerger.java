package dev.asobi.spring.autoconfigure;

import dev.asobi.spring.load.LoadResult;
import dev.asobi.spring.load.internal.ReportFolder;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/** {@code asobi.load.merge}: merges the shards' reports and exits, before any bean is made or any server is called. */
class LoadMerger implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        String name = "asobi.load.merge";
        Binder.get(context.getEnvironment()).bind(name, String.class).ifBound((path) -> {
            LoadLauncher.requireHistograms(context.getClassLoader());
            ReportFolder folder = new ReportFolder(PropertyValues.path(PropertyValues.required(name, path, "A merge")));
            LoadResult result = ConfiguredLoad.explaining(folder::merge);
            System.out.println(folder.summary(result));
            System.exit(LoadLauncher.exitCode(result));
        });
    }
}
