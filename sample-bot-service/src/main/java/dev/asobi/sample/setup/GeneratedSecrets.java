package dev.asobi.sample.setup;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.support.ResourcePropertySource;
import org.springframework.stereotype.Component;

/**
 * Makes up the secrets that were not given, and keeps them in a file so that the same accounts come back. A default in
 * the source would give everyone the passwords of accounts on a real server.
 */
@Component
class GeneratedSecrets implements BeanFactoryPostProcessor {

    private static final Logger logger = LoggerFactory.getLogger(GeneratedSecrets.class);

    private static final List<String> NAMES = List.of("shepherd.password", "fleet.secret");

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        ConfigurableEnvironment environment = beans.getBean(ConfigurableEnvironment.class);
        if (NAMES.stream().allMatch(environment::containsProperty)) {
            return;
        }
        if (beans.getBeanNamesForType(EmbeddedAsobiServer.class, false, false).length > 0) {
            String known = "only-for-the-embedded-server";
            environment
                    .getPropertySources()
                    .addLast(
                            new MapPropertySource("embeddedSecrets", Map.of(NAMES.get(0), known, NAMES.get(1), known)));
            return;
        }
        Path file =
                Path.of(environment.getRequiredProperty("sample.secrets-file")).toAbsolutePath();
        try {
            if (Files.notExists(file)) {
                generate(file);
            }
            environment.getPropertySources().addLast(new ResourcePropertySource(new FileSystemResource(file)));
        } catch (IOException ex) {
            throw new UncheckedIOException(
                    "Cannot keep secrets in " + file + ": set SHEPHERD_PASSWORD and FLEET_SECRET", ex);
        }
        logger.info("Taking SHEPHERD_PASSWORD and FLEET_SECRET, where they are not set, from {}", file);
    }

    private static void generate(Path file) throws IOException {
        // A temporary file is readable by its owner only.
        Path draft = Files.createTempFile(file.getParent(), "secrets", null);
        Files.write(
                draft,
                NAMES.stream().map((name) -> name + "=" + UUID.randomUUID()).toList());
        Files.move(draft, file);
    }
}
