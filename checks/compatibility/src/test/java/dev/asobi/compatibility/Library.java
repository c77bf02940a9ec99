package dev.asobi.compatibility;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** One build of one jar, with the root of its sources and a class path of itself and its dependencies. */
record Library(Path jar, Path sources, List<String> classPath) {

    static Library builtIn(Path module) throws IOException {
        Path target = module.resolve("target");
        try (Stream<Path> files = Files.list(target)) {
            List<Path> jars =
                    files.filter((file) -> file.toString().endsWith(".jar")).toList();
            if (jars.size() != 1) {
                throw new IllegalStateException("Expected one jar in " + target + ", but found " + jars);
            }
            String classPath = jars.get(0) + File.pathSeparator + Files.readString(target.resolve("classpath"));
            return new Library(
                    jars.get(0), module.resolve("src/main/java"), List.of(classPath.split(File.pathSeparator)));
        }
    }
}
