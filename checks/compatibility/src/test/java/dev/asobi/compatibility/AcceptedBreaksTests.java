package dev.asobi.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AcceptedBreaksTests {

    private static final String CHANGELOG = """
            - A is faster.
            | Calling `A.m` | Call `A.n`. |
            """;

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            abc1234 | A.m(): METHOD_REMOVED | Calling `A.m` ;
            def5678 | A.m(): METHOD_REMOVED | Calling `A.m` ; A.m(): METHOD_REMOVED
            abc1234 | A.m(): METHOD_REMOVED | A is faster   ; No upgrade step
            abc1234 | A.m(): METHOD_REMOVED |               ; No upgrade step
            abc1234 | A.m(): METHOD_REMOVED                 ; No upgrade step
            abc1234 | test ATests#m         | A is faster   ; No upgrade step
            abc1234 | test ATests#m         | Calling `A.m` ; A.m(): METHOD_REMOVED
            abc1234 | test ATests           | Calling `A.m` ; There is no such break
            abc1234 | A.m()                 | Calling `A.m` ; There is no such break
            """)
    void aLineAcceptsOneBreakThatHasAnUpgradeStep(String line, String problem) {
        List<String> problems = AcceptedBreaks.problems(List.of("A.m(): METHOD_REMOVED"), "abc1234", line, CHANGELOG);
        if (problem == null) {
            assertThat(problems).isEmpty();
        } else {
            assertThat(problems).anyMatch((found) -> found.startsWith(problem));
        }
    }
}
