package dev.asobi.spring.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.actuate.internal.AsobiMeter;
import dev.asobi.spring.protocol.internal.FrameTypes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Parameter;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.core.ResolvableType;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Keeps the manual in step with the code. */
class ManualTests {

    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]+))?\\)");

    /** The properties inside a map or a list, which the configuration metadata does not describe. */
    private static final Pattern NESTED = Pattern.compile("\\.NAME\\.|\\[N]");

    private static final Pattern HEADING = Pattern.compile("^#+ (.*)$", Pattern.MULTILINE);

    @ParameterizedTest
    @CsvSource({"java, .java", "kotlin, .kt"})
    void everyCodeBlockIsPartOfAFileThatIsCompiled(String language, String ending) throws IOException {
        Pattern code = Pattern.compile("^```" + language + "\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE);
        List<String> sources = files(ending).stream()
                .map(ManualTests::read)
                .map(StringUtils::trimAllWhitespace)
                .toList();
        List<String> blocks = files(".md").stream()
                .flatMap((page) -> code.matcher(read(page)).results())
                .map((block) -> block.group(1))
                .toList();
        assertThat(blocks)
                .isNotEmpty()
                .filteredOn((block) -> {
                    String wanted = StringUtils.trimAllWhitespace(block);
                    return sources.stream().noneMatch((source) -> source.contains(wanted));
                })
                .isEmpty();
    }

    @Test
    void everyLinkLeadsSomewhere() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : files(".md")) {
            LINK.matcher(read(page)).results().forEach((link) -> {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                if (!Files.exists(target)
                        || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
                    broken.add(ROOT.relativize(page) + " " + link.group());
                }
            });
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void thePropertyTablesHoldEveryPropertyWithItsDefault() {
        Map<String, String> declared = new TreeMap<>();
        for (JsonNode property : new JsonMapper()
                .readTree(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                .path("properties")) {
            String name = property.path("name").asString();
            if (name.startsWith("asobi.") && !name.equals("asobi.fleets")) {
                assertThat(property.path("description").asString())
                        .as("the description of " + name)
                        .isNotBlank();
                declared.put(name, property.path("defaultValue").asString(""));
            }
        }
        Map<String, String> documented = new TreeMap<>();
        rows("docs/configuration.md").stream()
                .filter((row) -> !NESTED.matcher(row.get(0)).find())
                .forEach((row) -> documented.put(row.get(0), row.get(1)));
        assertThat(documented).containsExactlyInAnyOrderEntriesOf(declared);
    }

    @Test
    void thePropertyTablesHoldThoseOfFleetsAndStagesToo() throws ClassNotFoundException {
        Map<String, String> declared = new TreeMap<>();
        declare("asobi.fleets.NAME", Class.forName("dev.asobi.spring.autoconfigure.AsobiProperties$Fleet"), declared);
        declare(
                "asobi.load.stages[N]",
                Class.forName("dev.asobi.spring.autoconfigure.AsobiLoadProperties$Stage"),
                declared);
        Map<String, String> documented = new TreeMap<>();
        rows("docs/configuration.md").stream()
                .filter((row) -> NESTED.matcher(row.get(0)).find())
                .forEach((row) -> documented.put(row.get(0), row.get(1)));
        assertThat(documented).containsExactlyInAnyOrderEntriesOf(declared);
    }

    private static void declare(String prefix, Class<?> record, Map<String, String> defaults) {
        for (Parameter component : record.getDeclaredConstructors()[0].getParameters()) {
            String name = prefix + "." + DataObjectPropertyName.toDashedForm(component.getName());
            Class<?> element = ResolvableType.forType(component.getParameterizedType())
                    .asCollection()
                    .getGeneric()
                    .toClass();
            DefaultValue value = component.getAnnotation(DefaultValue.class);
            if (name.endsWith(".join")) {
                defaults.put(name + ".*", "");
            } else if (component.getType().isRecord()) {
                declare(name, component.getType(), defaults);
            } else if (element.isRecord()) {
                declare(name + "[N]", element, defaults);
            } else {
                defaults.put(name, (value != null) ? String.join(",", value.value()) : "");
            }
        }
    }

    @Test
    void theMeterTableHoldsEveryMeterWithItsTags() {
        assertThat(rows("docs/health-and-metrics.md"))
                .extracting((row) -> row.get(0), (row) -> row.get(2))
                .containsExactlyElementsOf(Stream.of(AsobiMeter.values())
                        .map((meter) -> tuple(meter.id(), String.join(", ", meter.tagKeys())))
                        .toList());
    }

    @Test
    void theFrameTableHoldsEveryRecord() {
        String page = read(ROOT.resolve("docs/listeners.md"));
        FrameTypes.RECORDS.forEach((type, record) -> assertThat(page.lines())
                .as(type)
                .anyMatch((line) ->
                        line.contains("`" + type + "`") && line.contains("`" + record.getSimpleName() + "`")));
    }

    /** Returns the cells of the table rows that begin with a name under {@code asobi}. */
    private static List<List<String>> rows(String page) {
        return read(ROOT.resolve(page))
                .lines()
                .filter((line) -> line.startsWith("| `asobi."))
                .map((line) -> Stream.of(line.substring(1).split("\\|"))
                        .map((cell) -> cell.replace("`", "").strip())
                        .toList())
                .toList();
    }

    private static List<String> anchors(Path page) {
        return HEADING.matcher(read(page))
                .results()
                .map((heading) -> heading.group(1)
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static List<Path> files(String ending) throws IOException {
        List<Path> found = new ArrayList<>();
        Files.walkFileTree(ROOT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return directory.getFileName().toString().matches("\\..*|target|node_modules")
                                && !directory.equals(ROOT)
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(ending)) {
                    found.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            /** Another test's JVM can leave a file here for a moment, as it does to attach an agent. */
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException ex) throws IOException {
                return (ex instanceof NoSuchFileException) ? FileVisitResult.CONTINUE : super.visitFileFailed(file, ex);
            }
        });
        return found;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
    }
}
