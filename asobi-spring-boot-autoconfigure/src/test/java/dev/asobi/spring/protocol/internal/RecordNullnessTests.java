package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.Zone;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.util.ClassUtils;
import org.springframework.util.StringUtils;
import tools.jackson.databind.PropertyNamingStrategies;

/** Whatever the server leaves out, a record that mirrors it has no null where its type promises none. */
class RecordNullnessTests {

    private static final AsobiJson JSON = new AsobiJson();

    /** Put together by the library's own code, and not by the mapper. */
    private static final Set<String> ASSEMBLED = Set.of("Zone", "Update", "OpsPage");

    static Stream<Class<?>> records() throws IOException {
        Path classes = Path.of("target/classes");
        return Files.walk(classes)
                .map((file) -> classes.relativize(file).toString().replace(File.separatorChar, '.'))
                .filter((name) ->
                        name.matches(".*\\.spring\\.(protocol|ops|http\\.(?!internal)\\w+)\\.[\\w$]+\\.class"))
                .<Class<?>>map((name) -> ClassUtils.resolveClassName(StringUtils.stripFilenameExtension(name), null))
                .filter((type) -> type.isRecord() && !ASSEMBLED.contains(type.getSimpleName()));
    }

    @ParameterizedTest
    @MethodSource("records")
    void whatIsLeftOutOrNullIsEmpty(Class<?> type) throws ReflectiveOperationException {
        for (boolean explicitNulls : List.of(false, true)) {
            Object bound = JSON.protocol().readValue(JSON.write(least(type, explicitNulls)), type);
            for (RecordComponent component : type.getRecordComponents()) {
                if (!isNullable(component)) {
                    assertThat(component.getAccessor().invoke(bound))
                            .as(component.getName())
                            .isNotNull();
                }
            }
        }
    }

    private static Map<String, Object> least(Class<?> type, boolean explicitNulls) {
        Map<String, Object> fields = new HashMap<>();
        for (RecordComponent component : type.getRecordComponents()) {
            Object value = isNullable(component) ? null : required(component.getType(), explicitNulls);
            if (value != null || explicitNulls) {
                fields.put(PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, component.getName()), value);
            }
        }
        return fields;
    }

    private static Object required(Class<?> type, boolean explicitNulls) {
        if (type.isPrimitive()
                || Set.of(GameData.class, List.class, Map.class, byte[].class).contains(type)) {
            return null;
        }
        if (type == Zone.class) {
            return List.of(0, 0);
        }
        if (type.isEnum()) {
            return JSON.protocol().valueToTree(type.getEnumConstants()[0]);
        }
        return type.isRecord() ? least(type, explicitNulls) : (type == Instant.class) ? 0 : "1";
    }

    private static boolean isNullable(RecordComponent component) {
        return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }
}
