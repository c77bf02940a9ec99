package dev.asobi.spring.world.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.WireSamples.BinaryTick;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.TickResult.Outcome;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorldModelTests {

    private static final Zone ZERO = new Zone(0, 0);

    private final TickReceiver me = new TickReceiver();

    @Test
    void appliesDeltasAndLeavesEarlierViewsAlone() {
        assertThat(this.me.keyframe(0, 4, "a me 1 2", "a b 5")).isEqualTo(Outcome.KEYFRAME);
        WorldView earlier = this.me.view();

        assertThat(this.me.delta(0, 5, "u me 9", "r b", "a c 7", "r unknown")).isEqualTo(Outcome.APPLIED);

        assertThat(this.me.positions()).isEqualTo(Map.of("me", 9, "c", 7));
        assertThat(this.me.view().self()).map(GameEntity::y).contains(2.0);
        assertThat(this.me.view().tick()).isEqualTo(15);
        assertThat(earlier.entities()).extracting(GameEntity::x).containsExactly(1.0, 5.0);
    }

    @Test
    void ignoresStaleFramesButAKeyframeMayGoBackwards() {
        this.me.keyframe(0, 4, "a b 1");

        assertThat(this.me.delta(0, 4, "u b 2")).isEqualTo(Outcome.IGNORED);
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 1));

        this.me.keyframe(0, 0, "a c 1");
        assertThat(this.me.delta(0, 1, "u c 2")).isEqualTo(Outcome.APPLIED);
        assertThat(this.me.positions()).isEqualTo(Map.of("c", 2));
    }

    @Test
    void keepsMovingThroughAGapUntilAKeyframeHealsIt() {
        this.me.keyframe(0, 0, "a b 1", "a left 1");

        assertThat(this.me.delta(0, 2, "u b 2", "u missed 3")).isEqualTo(Outcome.GAP);
        assertThat(this.me.delta(0, 3, "u b 3", "u missed 4")).isEqualTo(Outcome.APPLIED);
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 3, "left", 1));
        assertThat(this.me.model.needingResync()).containsExactly(ZERO);

        this.me.keyframe(0, 3, "a b 3", "a missed 4");
        assertThat(this.me.model.needingResync()).isEmpty();
    }

    @Test
    void aFarewellForgetsTheZoneAndItsGap() {
        this.me.keyframe(0, 0, "a b 1", "a c 1");
        this.me.model.damaged(ZERO);
        assertThat(this.me.model.needingResync()).containsExactly(ZERO);

        assertThat(this.me.zoneExit(0, "r b")).isEqualTo(Outcome.APPLIED);
        assertThat(this.me.zoneExit(0, "r b")).isEqualTo(Outcome.IGNORED);

        assertThat(this.me.view().zones()).isEmpty();
        assertThat(this.me.positions()).isEmpty();
        assertThat(this.me.model.needingResync()).isEmpty();
    }

    @Test
    void afterClearAZoneWaitsForItsKeyframeAndAsksOnlyIfFramesKeepComing() {
        this.me.keyframe(0, 0, "a b 1");
        this.me.model.clear();

        assertThat(List.of(this.me.delta(0, 1, "a c 1"), this.me.delta(0, 2))).containsOnly(Outcome.IGNORED);
        assertThat(this.me.model.needingResync()).isEmpty();
        assertThat(this.me.delta(0, 3)).isEqualTo(Outcome.GAP);
        assertThat(this.me.model.needingResync()).containsExactly(ZERO);
        assertThat(this.me.positions()).isEmpty();

        this.me.keyframe(1, 0);
        IntStream.rangeClosed(1, WorldModel.FRAMES_BEFORE_GIVING_UP).forEach((sequence) -> this.me.delta(1, sequence));
        assertThat(this.me.model.needingResync()).isEmpty();
    }

    @Test
    void asksAtOnceForAZoneThatAddsThePlayerWithoutAKeyframe() {
        assertThat(this.me.delta(0, 8, "a me 1")).isEqualTo(Outcome.GAP);
        assertThat(this.me.model.needingResync()).containsExactly(ZERO);
    }

    @Test
    void anOldServerHasOneTableAndNoChecks() {
        this.me.payload("'tick':9", "a me 1");
        this.me.payload("'tick':3", "u me 2");

        assertThat(this.me.positions()).isEqualTo(Map.of("me", 2));
        assertThat(this.me.view().zones()).isEmpty();
    }

    @Test
    void theNewerAddWinsAndTheOldZonesRemoveIsHarmless() {
        this.me.keyframe(0, 0, "a b 1");
        this.me.keyframe(1, 0);
        this.me.keyframe(2, 0);

        this.me.delta(1, 1, "a b 200");
        this.me.delta(0, 1, "u b 2");
        this.me.keyframe(0, 1, "a b 2");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 200));

        this.me.delta(2, 1, "a b 400");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 400));
        this.me.zoneExit(2, "r b");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 200));
        this.me.delta(0, 2, "r b");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 200));
    }

    @Test
    void thePlayersTwinNeverWinsEvenWhenItsZoneComesBackIntoView() {
        this.me.keyframe(0, 0, "a me 1");
        this.me.keyframe(1, 0);
        this.me.delta(1, 1, "a me 200");
        assertThat(this.me.positions()).isEqualTo(Map.of("me", 200));

        this.me.zoneExit(0, "r me");
        this.me.keyframe(0, 0, "a me 1");
        assertThat(this.me.positions()).isEqualTo(Map.of("me", 200));
    }

    @Test
    void aTwinFromAKeyframeYieldsToTheCopyThatMoves() {
        this.me.keyframe(1, 0, "a b 200");
        this.me.keyframe(0, 0, "a b 1");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 1));

        this.me.delta(1, 1, "u b 201");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 201));
    }

    @Test
    void theZoneLimitCostsEmptyZonesFirst() {
        this.me.keyframe(0, 0, "a me 1");
        IntStream.range(1, 300).forEach((zone) -> this.me.keyframe(zone, 0));

        assertThat(this.me.view().zones())
                .hasSize(256)
                .contains(ZERO, new Zone(299, 0))
                .doesNotContain(new Zone(1, 0));
    }

    @Test
    void binarySlotsResolveToIdsAcrossTextFramesAndReuse() {
        this.me.binary(new BinaryTick(0, 0L, true).add(1, 0, "b", 1).add(2, 0, "c", 1));
        this.me.delta(0, 1, "u b 2");

        assertThat(this.me.binary(new BinaryTick(0, 2L, false)
                        .update(1, 0, 3)
                        .add(2, 1, "d", 4)
                        .remove(2, 0)
                        .update(2, 1, 5)))
                .as("after a text frame, the slots may have been dealt afresh")
                .isEqualTo(Outcome.GAP);
        assertThat(this.me.heard().updates()).extracting(WorldTick.Update::id).containsExactly("b", "d", "c", "d");
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 3, "d", 5));

        this.me.binary(new BinaryTick(0, null, false).remove(1, 0).remove(2, 1));
        assertThat(this.me.heard().updates()).extracting(WorldTick.Update::id).containsExactly("b", "d");
    }

    @Test
    void theTextWireIsNeededOnlyOnceAKeyframeHasFailedToBindTheSlots() {
        this.me.keyframe(0, 0, "a b 1");
        assertThat(this.me.binary(new BinaryTick(0, 1L, false).update(1, 0, 2))).isEqualTo(Outcome.GAP);
        this.me.binary(new BinaryTick(0, 1L, true).add(1, 0, "b", 2));
        assertThat(this.me.binary(new BinaryTick(0, 2L, false).update(1, 0, 3))).isEqualTo(Outcome.APPLIED);

        this.me.delta(0, 3, "a c 1");
        assertThat(this.me.binary(new BinaryTick(0, 4L, false).update(2, 0, 2))).isEqualTo(Outcome.GAP);
        this.me.keyframe(0, 4, "a b 3", "a c 2");
        assertThat(this.me.delta(0, 5, "u c 3")).isEqualTo(Outcome.APPLIED);
        assertThat(this.me.binary(new BinaryTick(0, 6L, false).update(2, 0, 4))).isEqualTo(Outcome.NEEDS_TEXT);
    }

    @Test
    void anAddRebindsItsSlot() {
        this.me.binary(new BinaryTick(0, 0L, true).add(1, 0, "b", 1));
        this.me.binary(new BinaryTick(0, 1L, false).add(1, 0, "c", 1));
        this.me.binary(new BinaryTick(0, 2L, false).update(1, 0, 9));

        assertThat(this.me.positions()).isEqualTo(Map.of("b", 1, "c", 9));
    }

    @Test
    void anUnknownSlotOrGenerationMovesNobodyAndNeedsAResync() {
        this.me.binary(new BinaryTick(0, 0L, true).add(1, 0, "b", 1));

        assertThat(this.me.binary(new BinaryTick(0, 1L, false).update(1, 1, 9).update(7, 0, 9)))
                .isEqualTo(Outcome.GAP);
        assertThat(this.me.heard().updates()).isEmpty();
        assertThat(this.me.positions()).isEqualTo(Map.of("b", 1));
        assertThat(this.me.model.needingResync()).containsExactly(ZERO);
    }

    @Test
    void searchesLeaveOutSelfTwinsAndWhatHasNoPosition() {
        this.me.keyframe(0, 0, "a near 1 0", "a nowhere", "a crosser 0 0");
        assertThat(this.me.view().nearest()).isEmpty();
        assertThat(this.me.view().within(99)).isEmpty();

        this.me.keyframe(1, 0, "a me 0 0");
        this.me.delta(1, 1, "a crosser 3 4");
        WorldView view = this.me.view();

        assertThat(view.nearest()).map(GameEntity::id).contains("near");
        assertThat(view.nearest((entity) -> !entity.id().equals("near")))
                .map(GameEntity::x)
                .contains(3.0);
        assertThat(view.within(4.9)).extracting(GameEntity::id).containsExactly("near");
        assertThat(view.within(5)).extracting(GameEntity::id).containsExactly("near", "crosser");
        assertThat(view.within(0, 0, 1)).extracting(GameEntity::id).containsExactly("near", "me");
        assertThat(view.within(-5)).isEmpty();
    }
}
