package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.TestClock;
import dev.asobi.spring.support.internal.concurrent.Backlog.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class LaneTests {

    private final Queue<Runnable> pool = new ArrayDeque<>();

    private final Lane lane = new Lane("bot", this.pool::add, 5, 100, new TestClock());

    private final List<String> ran = new ArrayList<>();

    @Test
    void anEmptyLaneTakesATaskOfAnySize() {
        assertThat(event("huge", 1_000, 0)).isEqualTo(Outcome.QUEUED);
        assertThat(event("small", 1, 0)).isEqualTo(Outcome.FULL);
        assertThat(drain()).containsExactly("huge");
        assertThat(List.of(event("a", 50, 0), event("b", 50, 0))).containsOnly(Outcome.QUEUED);
    }

    @Test
    void aLargeTaskShedsAsManyOfTheOldestTicksAsItNeeds() {
        event("chat", 10, 0);
        tick("1", 30, 0);
        tick("2", 30, 0);
        tick("3", 30, 0);

        assertThat(event("large", 60, 0)).isEqualTo(Outcome.SHED);
        assertThat(this.lane.takeShed()).isEqualTo(2);
        assertThat(this.lane.takeShed()).isZero();
        assertThat(drain()).containsExactly("chat", "3", "large");
    }

    @Test
    void withNothingToShedTheNewTaskIsLost() {
        List.of("a", "b", "c", "d", "e").forEach((name) -> event(name, 0, 0));

        assertThat(tick("tick", 0, 0)).isEqualTo(Outcome.SHED);
        assertThat(event("chat", 0, 0)).isEqualTo(Outcome.FULL);
        assertThat(this.lane.last(() -> this.ran.add("last"))).isNotDone();
        assertThat(drain()).containsExactly("a", "b", "c", "d", "e", "last");
    }

    @Test
    void aViewCountsOnlyForWhatLaterOnesDoNotShare() {
        assertThat(List.of(event("a", 0, 0), event("b", 0, 0), event("c", 0, 1), event("d", 0, 1)))
                .containsOnly(Outcome.QUEUED);
        assertThat(event("e", 0, 2)).isEqualTo(Outcome.FULL);
    }

    @Test
    void aViewStillCountsWhenTheTickThatReplacedItIsShed() {
        event("a", 0, 0);
        tick("keyframe", 50, 1);
        event("b", 0, 1);

        assertThat(event("c", 0, 2)).isEqualTo(Outcome.FULL);
        assertThat(drain()).containsExactly("a", "b");
    }

    private Outcome event(String name, long size, int view) {
        return this.lane.offer(() -> this.ran.add(name), size, new View(view));
    }

    private Outcome tick(String name, long size, int view) {
        return this.lane.offer((Lane.Sheddable) () -> this.ran.add(name), size, new View(view));
    }

    private List<String> drain() {
        while (!this.pool.isEmpty()) {
            this.pool.remove().run();
        }
        return this.ran;
    }

    /** Takes 60 bytes, and shares none of them with another version. */
    private record View(int version) implements Backlog.State {

        @Override
        public long bytesNotIn(Backlog.State later) {
            return equals(later) ? 0 : 60;
        }
    }
}
