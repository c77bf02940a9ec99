package dev.asobi.spring.support.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.support.TestClock;
import dev.asobi.spring.support.internal.concurrent.Backlog.Outcome;
import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each of four lanes has 100 bytes reserved, and 800 more go to the first that asks. */
class HeapBudgetTests {

    private final Queue<Runnable> pool = new ArrayDeque<>();

    private final HeapBudget budget = new HeapBudget(1600);

    @BeforeEach
    void haveFourClients() {
        this.budget.setClients(4);
    }

    @Test
    void aSlowLaneLeavesTheOthersTheirShare() {
        assertThat(fill(newLane())).isEqualTo(900);
        assertThat(fill(newLane())).isEqualTo(100);
        assertThat(fill(newLane())).isEqualTo(100);
    }

    @Test
    void aLaneThatCatchesUpGivesItsRoomBack() {
        fill(newLane());
        while (!this.pool.isEmpty()) {
            this.pool.remove().run();
        }
        assertThat(fill(newLane())).isEqualTo(900);
    }

    @Test
    void ticksAreShedBeforeAnEventIsDropped() {
        fill(newLane());
        Lane lane = newLane();
        lane.offer((Lane.Sheddable) () -> {}, 100, null);
        assertThat(lane.offer(() -> {}, 50, null)).isEqualTo(Outcome.SHED);
        assertThat(lane.offer(() -> {}, 60, null)).isEqualTo(Outcome.FULL);
        assertThat(lane.whyFull()).contains("1,600 bytes", "asobi.lanes.max-total-size");
    }

    private Lane newLane() {
        return new Lane("bot", null, this.pool::add, 1000, 10_000, this.budget, new TestClock());
    }

    private static int fill(Lane lane) {
        int bytes = 0;
        while (lane.offer(() -> {}, 10, null) == Outcome.QUEUED) {
            bytes += 10;
        }
        return bytes;
    }
}
