package dev.asobi.spring.test;

import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.core.io.Resource;
import org.springframework.util.ResourceUtils;

/** Finds the folder that {@link EmbeddedAsobi#game} or {@code asobi.embedded.game} names. */
final class GameLocation {

    private GameLocation() {}

    static Path resolve(String setting, String location) {
        boolean onClassPath = location.startsWith(ResourceUtils.CLASSPATH_URL_PREFIX);
        if (!ResourceUtils.isUrl(location) && Files.exists(Path.of(location))) {
            return Path.of(location);
        }
        Resource resource = new DefaultResourceLoader().getResource(location);
        try {
            if (resource.isFile()) {
                return resource.getFile().toPath();
            }
            if (!ResourceUtils.isUrl(location) && !resource.exists()) {
                return Path.of(location);
            }
            URI uri = resource.getURI();
            Arguments.require(
                    uri.getScheme().equals(ResourceUtils.URL_PROTOCOL_JAR),
                    setting + " must start with file: or classpath:, unlike " + location);
            return inJar(uri);
        } catch (IOException ex) {
            throw new IllegalArgumentException(
                    setting + " " + location + (onClassPath ? " is not on the class path" : " cannot be read"), ex);
        }
    }

    /** The jar stays open, since scripts are read as they are required. */
    private static synchronized Path inJar(URI uri) throws IOException {
        try {
            return Path.of(uri);
        } catch (FileSystemNotFoundException ex) {
            FileSystems.newFileSystem(uri, Map.of());
            return Path.of(uri);
        }
    }
}
