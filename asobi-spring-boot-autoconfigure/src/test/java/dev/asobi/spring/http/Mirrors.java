package dev.asobi.spring.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.ops.OpsPage;
import dev.asobi.spring.protocol.GameData;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

/** Compares a returned value with recorded JSON, field by field, using none of the library's conversions. */
final class Mirrors {

    private static final Set<String> ESCAPED = Set.of("key", "slot");

    private Mirrors() {}

    static void assertMirrors(@Nullable Object value, JsonNode recorded, String name) {
        if (value instanceof GameData data) {
            assertThat(data.json()).as(name).isEqualTo(recorded.isMissingNode() ? NullNode.getInstance() : recorded);
        } else if (value instanceof List<?> list) {
            assertThat(list).as(name).hasSize(recorded.size());
            for (int i = 0; i < list.size(); i++) {
                assertMirrors(list.get(i), recorded.get(i), name);
            }
        } else if (value instanceof OpsPage<?> page) {
            assertMirrors(page.content(), recorded.required("data"), name);
            assertThat(page.total()).isEqualTo(recorded.at("/page/total").longValue());
            assertThat(page.size()).isEqualTo(recorded.at("/page/limit").intValue());
            assertThat((page.number() - 1) * page.size())
                    .isEqualTo(recorded.at("/page/offset").intValue());
        } else if (value instanceof Record record) {
            assertRecord(record, recorded);
        } else if (recorded.isMissingNode() || recorded.isNull() || "undefined".equals(recorded.stringValue(""))) {
            assertThat(value).as(name).isNull();
        } else {
            assertScalar(value, recorded, name);
        }
    }

    private static void assertRecord(Record record, JsonNode recorded) {
        List<String> fields = new ArrayList<>();
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            String field = component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
            fields.add(field);
            assertMirrors(ReflectionUtils.invokeMethod(component.getAccessor(), record), recorded.path(field), field);
        }
        assertThat(fields).as("the components of %s", record.getClass()).containsAll(recorded.propertyNames());
    }

    private static void assertScalar(@Nullable Object value, JsonNode recorded, String name) {
        if (value instanceof Instant) {
            assertThat(value)
                    .as(name)
                    .isEqualTo(
                            recorded.isNumber()
                                    ? Instant.ofEpochMilli(recorded.longValue())
                                    : Instant.parse(recorded.stringValue().replaceFirst(":(\\d)([.Z])", ":0$1$2")));
        } else if (value instanceof Number) {
            assertThat(new BigDecimal(value.toString())).as(name).isEqualByComparingTo(recorded.decimalValue());
        } else if (value instanceof Enum<?> constant) {
            assertThat(constant.name()).as(name).isEqualToIgnoringCase(recorded.stringValue());
        } else if (recorded.isBoolean()) {
            assertThat(value).as(name).isEqualTo(recorded.booleanValue());
        } else {
            String text = recorded.stringValue();
            assertThat(value)
                    .as(name)
                    .isEqualTo(
                            ESCAPED.contains(name)
                                    ? URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8)
                                    : text);
        }
    }
}
