package dev.asobi.spring.world.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.internal.WireSamples.BinaryTick;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SharingTests {

    private final TickReceiver first = new TickReceiver();

    private final TickReceiver second = this.first.neighbour();

    @Test
    void botsThatJoinedAtDifferentTimesShareFromTheNextFrame() {
        this.first.keyframe(0, 0, "a b 1");
        this.first.delta(0, 1, "a still 2", "u b 3");
        this.second.keyframe(0, 1, "a still 2", "a b 3");

        this.second.delta(0, 2, "u b 4");
        this.first.delta(0, 2, "u b 4");

        assertThat(this.first.entity("b")).isSameAs(this.second.entity("b"));
        assertThat(this.first.entity("still")).isSameAs(this.second.entity("still"));
    }

    @Test
    void equalKeyframesShareThoughTheirBytesDiffer() {
        this.first.keyframe(0, 1, "a b 1", "a c 2");
        this.second.keyframe(0, 9, "a c 2", "a b 1");

        assertThat(this.first.entity("b")).isSameAs(this.second.entity("b"));
    }

    @Test
    void applicationsDoNotShareSinceTheyBindDifferently() {
        TickReceiver stranger = new TickReceiver();
        this.first.keyframe(0, 1, "a b 1");
        stranger.keyframe(0, 1, "a b 1");

        assertThat(this.first.entity("b")).isEqualTo(stranger.entity("b")).isNotSameAs(stranger.entity("b"));
    }

    @Test
    void theSameBytesOnDifferentTablesGiveEachBotItsOwnView() {
        List<TickReceiver> bots =
                Stream.generate(this.first::neighbour).limit(20).toList();
        for (int index = 0; index < bots.size(); index++) {
            bots.get(index).keyframe(0, 0, "a b 1", "a own " + index);
        }

        bots.forEach((bot) -> bot.delta(0, 1, "u b 2"));

        for (int index = 0; index < bots.size(); index++) {
            assertThat(bots.get(index).positions()).isEqualTo(Map.of("b", 2, "own", index));
        }
    }

    @Test
    void equalEntitiesInDifferentSlotsAreNotShared() {
        this.first.binary(new BinaryTick(0, 0L, true).add(1, 0, "b", 1).add(2, 0, "c", 1));
        this.second.binary(new BinaryTick(0, 0L, true).add(2, 0, "b", 1).add(1, 0, "c", 1));

        this.first.binary(new BinaryTick(0, 1L, false).update(1, 0, 9));
        this.second.binary(new BinaryTick(0, 1L, false).update(1, 0, 9));

        assertThat(this.first.positions()).isEqualTo(Map.of("b", 9, "c", 1));
        assertThat(this.second.positions()).isEqualTo(Map.of("b", 1, "c", 9));
    }

    @Test
    void listenersShareABinaryFramesResolvedTick() {
        for (TickReceiver bot : List.of(this.first, this.second)) {
            bot.binary(new BinaryTick(0, 0L, true).add(1, 0, "b", 1));
            bot.binary(new BinaryTick(0, 1L, false).update(1, 0, 9));
        }

        assertThat(this.first.heard()).isSameAs(this.second.heard());
        assertThat(this.first.lastResult).isSameAs(this.second.lastResult);
    }

    @Test
    void oldTablesAreLetGo() {
        this.first.keyframe(0, 0, "a b 0");
        WeakReference<GameEntity> old = new WeakReference<>(this.first.entity("b"));

        IntStream.rangeClosed(1, 20_000).forEach((sequence) -> this.first.delta(0, sequence, "u b " + sequence));

        await().until(() -> {
            System.gc();
            return old.get() == null;
        });
        assertThat(this.first.positions()).isEqualTo(Map.of("b", 20_000));
    }
}
