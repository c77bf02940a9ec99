package dev.asobi.spring.load.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.load.internal.LoadPlan.Stage;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoadPlanTests {

    @ParameterizedTest
    @CsvSource({"0, 0.1, 1", "0, 6, 3", "0, 6.1, 4", "0, 20, 4", "1, 0.1, 10", "2, 4, 6", "2, 8, 2"})
    void aRampGoesEvenlyAndStartsItsLastBotEarly(int stage, double seconds, int size) {
        List<Stage> stages = List.of(new Stage(4, 8, 20), new Stage(10, 0, 20), new Stage(2, 8, 20));

        assertThat(new LoadPlan("walkers", stages, List.of(), List.of(), false).sizeAt(stage, seconds))
                .isEqualTo(size);
    }
}
