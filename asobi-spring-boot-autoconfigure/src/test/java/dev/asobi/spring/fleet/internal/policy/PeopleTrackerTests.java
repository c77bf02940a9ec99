package dev.asobi.spring.fleet.internal.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeopleTrackerTests {

    /**
     * Each step takes a second, after a roster with the person Ada. A digit is a listing's count of others, {@code s}
     * a state that shows her and {@code -} one that does not. A question is answered at once. The outcome of a step is
     * {@code ?} for a question, {@code G} for gone, and else a dot.
     */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            # case                          | other bots | answer | steps                 | outcomes
            she stays                       | 0          | -      | 111111                | ......
            she goes                        | 0          | -      | 100000                | .....G
            she is back in time             | 0          | -      | 000100001             | .........
            only others' bots remain        | 2          | -      | 322222                | .....G
            those go too, and she is back   | 2          | -      | 2001111               | .......
            the state shows her             | 0          | empty  | ssssss                | ......
            the roster confirms the state   | 0          | empty  | s------               | .....?G
            she hides for a moment          | 0          | empty  | ---s----s             | .........
            she hides, so it asks only once | 0          | ada    | --------------------- | ....?................
            a full match is asked again     | 0          | full   | --------------------- | ....?..............?.
            a locked match cannot say       | 0          | locked | ------                | ....?G
            """)
    void decides(String name, int otherBots, String answer, String steps, String outcomes) {
        PeopleTracker tracker = new PeopleTracker();
        tracker.roster(Set.of("ada"), otherBots, 0);
        StringBuilder seen = new StringBuilder();
        for (char step : steps.toCharArray()) {
            long now = TimeUnit.SECONDS.toNanos(seen.length());
            Set<String> shown = (step == 's') ? Set.of("ada", "bot") : Set.of("bot");
            if (Character.isDigit(step)) {
                tracker.counted(step - '0', now);
            } else if (tracker.shouldAsk(shown, now)) {
                answer(tracker, answer, shown, now);
                seen.append('?');
                continue;
            }
            seen.append(tracker.isGone(now) ? 'G' : '.');
        }
        assertThat(seen).hasToString(outcomes);
    }

    private static void answer(PeopleTracker tracker, String answer, Set<String> shown, long now) {
        if (answer.equals("full")) {
            tracker.askLater();
        } else if (answer.equals("locked")) {
            tracker.believeState(now);
        } else {
            tracker.roster(answer.equals("ada") ? Set.of("ada") : Set.of(), 0, now);
            tracker.answered(shown, now);
        }
    }
}
