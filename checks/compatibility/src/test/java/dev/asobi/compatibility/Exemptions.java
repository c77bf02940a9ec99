package dev.asobi.compatibility;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.Modifier;
import javassist.NotFoundException;

/**
 * Which types the two exemptions in docs/architecture.md cover. Only the release is consulted, so that today's code
 * cannot exempt itself.
 */
final class Exemptions {

    /** The Javadoc of {@code AsobiApi} speaks for these. */
    private static final Pattern API_AREA = Pattern.compile("dev\\.asobi\\.spring\\.http\\.\\w+\\.\\w+Api");

    private final Path sources;

    private final Set<String> parameterTypes = new HashSet<>();

    Exemptions(Path sources, List<CtClass> publicTypes) throws NotFoundException {
        this.sources = sources;
        for (CtClass type : publicTypes) {
            for (CtMethod method : type.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) {
                    Stream.of(method.getParameterTypes()).map(CtClass::getName).forEach(this.parameterTypes::add);
                }
            }
        }
    }

    /** Whether this is an interface that is documented as implemented by the library. */
    boolean mayGainMethods(CtClass type) throws IOException {
        return type.isInterface()
                && (API_AREA.matcher(type.getName()).matches()
                        || javadocOf(type).matches("(?i).*implemented by the library only.*"));
    }

    /** Whether this is a record that the library only hands out. Users have to construct one that a method takes. */
    boolean mayGainComponents(CtClass type) {
        return isRecord(type)
                && !this.parameterTypes.contains(type.getName())
                && Stream.of(type.getClassFile2().getInterfaces()).noneMatch(this.parameterTypes::contains);
    }

    static boolean isRecord(CtClass type) {
        return Record.class.getName().equals(type.getClassFile2().getSuperclass());
    }

    private String javadocOf(CtClass type) throws IOException {
        String[] names = type.getName().split("\\$");
        String source = Files.readString(this.sources.resolve(names[0].replace('.', '/') + ".java"));
        String simpleName = type.getName().replaceAll(".*[.$]", "");
        String declaration = "(?s)[^{};]*\\binterface " + simpleName + "\\b.*";
        return Stream.of(source.split("/\\*\\*"))
                .map((chunk) -> chunk.split("\\*/", 2))
                .filter((parts) -> parts.length == 2 && parts[1].matches(declaration))
                .map((parts) -> parts[0].replaceAll("[\\s*]+", " "))
                .findFirst()
                .orElse("");
    }
}
