package dev.asobi.spring.world.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.support.internal.concurrent.Backlog;
import dev.asobi.spring.world.internal.TickResult.Outcome;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.util.StringUtils;

/** A view with room for two crowds of 100, and not for three. */
class ViewSizeTests {

    private final TickReceiver me = new TickReceiver(55_000);

    @Test
    void aKeyframeThatDoesNotFitIsLeftOutAndNotAskedForAgain() {
        fill();

        for (int sequence = 1; sequence < 20; sequence += 2) {
            assertThat(this.me.delta(2, sequence, "u c1 5", "a late" + sequence))
                    .isEqualTo(Outcome.IGNORED);
        }
        this.me.model.damaged(new Zone(2, 0));

        assertThat(this.me.view().zones()).extracting(Zone::x).containsOnly(0, 1);
        assertThat(this.me.model.needingResync()).isEmpty();
        assertThat(this.me.zonesLeftOut).isEqualTo(1);
        this.me.delta(0, 1, "u a1 5");
        assertThat(this.me.zonesLeftOut).as("counted once").isEqualTo(1);
    }

    @Test
    void aZoneThatOutgrowsTheViewIsLeftOutEvenAfterAGap() {
        this.me.keyframe(0, 0, crowd("a", 200));

        assertThat(this.me.delta(0, 5, crowd("b", 100))).isNotEqualTo(Outcome.GAP);
        assertThat(this.me.view().entities()).isEmpty();
        assertThat(this.me.model.needingResync()).isEmpty();
        assertThat(this.me.zonesLeftOut).isEqualTo(1);
    }

    @Test
    void aZoneLeftOutIsAskedForOnceThereIsRoomAndNotAgainIfItHasGrown() {
        fill();

        this.me.zoneExit(0);
        assertThat(this.me.model.needingResync()).extracting(Zone::x).containsOnly(2);
        this.me.keyframe(2, 7, crowd("c", 200));
        assertThat(this.me.model.needingResync()).isEmpty();

        this.me.zoneExit(1);
        this.me.keyframe(2, 8, crowd("c", 200));
        assertThat(this.me.delta(2, 9, "u c1 5")).isEqualTo(Outcome.APPLIED);
        assertThat(this.me.positions()).hasSize(200).containsEntry("c1", 5);
    }

    @Test
    void thePlayersOwnZoneGoesFirst() {
        fill();

        this.me.delta(2, 1, "a me 1");
        assertThat(this.me.model.needingResync()).extracting(Zone::x).containsOnly(2);
        this.me.keyframe(2, 1, StringUtils.addStringToArray(crowd("c", 100), "a me 1"));

        assertThat(this.me.view().self()).isPresent();
        assertThat(this.me.view().zones()).hasSize(2);
        assertThat(this.me.model.needingResync()).isEmpty();
    }

    @Test
    void entitiesThatComeChangeAndGoLeaveNoSizeBehind() {
        this.me.keyframe(0, 0, crowd("a", 200));
        for (int round = 0; round < 2_000; round++) {
            this.me.delta(0, round + 1, "a b" + round + " 1", "u a1 2 3", "a a2 1", "r b" + (round - 1));
        }
        this.me.model.clear();
        this.me.keyframe(0, 0, crowd("a", 200));

        assertThat(this.me.zonesLeftOut).isZero();
    }

    @Test
    void anOldViewKeepsAliveWhatHasChangedSince() {
        this.me.keyframe(0, 0, crowd("a", 100));
        Backlog.State first = state();
        this.me.keyframe(1, 0, crowd("b", 100));
        assertThat(first.bytesNotIn(state())).isZero();

        this.me.delta(0, 1, "u a1 5");
        assertThat(first.bytesNotIn(state())).as("its arrays and one entity").isBetween(2_000L, 2_500L);

        this.me.model.clear();
        assertThat(first.bytesNotIn(state())).as("its one zone").isBetween(20_000L, 25_000L);
    }

    private Backlog.State state() {
        return (Backlog.State) this.me.view();
    }

    private void fill() {
        this.me.keyframe(0, 0, crowd("a", 100));
        this.me.keyframe(1, 0, crowd("b", 100));
        this.me.keyframe(2, 0, crowd("c", 100));
    }

    private static String[] crowd(String name, int size) {
        return IntStream.range(0, size)
                .mapToObj((id) -> "a " + name + id + " 1")
                .toArray(String[]::new);
    }
}
