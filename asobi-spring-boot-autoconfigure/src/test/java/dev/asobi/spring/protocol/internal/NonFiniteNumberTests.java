package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.asobi.spring.protocol.AsobiException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.node.JsonNodeFactory;

class NonFiniteNumberTests {

    private final AsobiJson json = new AsobiJson();

    static Stream<Arguments> payloads() {
        DoubleAdder sum = new DoubleAdder();
        sum.add(Double.NaN);
        return Stream.of(
                arguments(new Move(1, Double.NaN), "'move_y' is NaN"),
                arguments(Map.of("speed", Float.POSITIVE_INFINITY), "'speed' is Infinity"),
                arguments(
                        Map.of("path", List.of(new Move(0, 0), new Move(-1 / 0.0, 0))),
                        "'path[1].move_x' is -Infinity"),
                arguments(Map.of("at", new double[] {1, Double.NaN}), "'at[1]' is NaN"),
                arguments(Map.of("at", new float[] {Float.NaN}), "'at[0]' is NaN"),
                arguments(Map.of("sum", sum), "'sum' is NaN"),
                arguments(JsonNodeFactory.instance.objectNode().put("x", Double.NaN), "'x' is NaN"));
    }

    @ParameterizedTest
    @MethodSource("payloads")
    void aPayloadIsRefusedWithTheNameOfTheField(Object payload, String problem) {
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> new OutgoingFrame("world.input", payload, this.json))
                .withMessageContaining(problem)
                .extracting(AsobiException::code)
                .isEqualTo("invalid_payload");
    }

    @Test
    void finiteNumbersAndTextAreWrittenAsTheyAre() {
        assertThat(this.json.write(List.of(Double.MAX_VALUE, 0.1f, new double[] {1, 2}, "NaN")))
                .asString()
                .isEqualTo("[1.7976931348623157E308,0.1,[1.0,2.0],\"NaN\"]");
    }

    record Move(double moveX, double moveY) {}
}
