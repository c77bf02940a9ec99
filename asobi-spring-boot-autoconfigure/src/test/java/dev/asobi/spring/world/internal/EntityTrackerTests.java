package dev.asobi.spring.world.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EntityTrackerTests {

    private final TickReceiver me = new TickReceiver();

    private final EntityTracker tracker = new EntityTracker();

    @BeforeEach
    void seeOneEntity() {
        this.me.keyframe(0, 0, "a b 1");
        this.me.keyframe(1, 0);
        assertThat(eventsAt(0)).containsExactly("entity.appeared b{x=1} null");
    }

    @Test
    void reportsOnlyRealChanges() {
        this.me.keyframe(0, 0, "a b 1");
        assertThat(eventsAt(1)).isEmpty();

        this.me.delta(0, 1, "u b 2");
        assertThat(eventsAt(2)).containsExactly("entity.changed b{x=2} b{x=1}");
    }

    @Test
    void aCrossingWhoseRemoveComesFirstIsAChange() {
        this.me.delta(0, 1, "r b");
        assertThat(eventsAt(1)).isEmpty();

        this.me.delta(1, 1, "a b 200");
        assertThat(eventsAt(900)).containsExactly("entity.changed b{x=200} b{x=1}");
        assertThat(this.tracker.hasDepartures()).isFalse();
    }

    @Test
    void aCrossingWhoseAddComesFirstIsOneChange() {
        this.me.delta(1, 1, "a b 200");
        assertThat(eventsAt(1)).containsExactly("entity.changed b{x=200} b{x=1}");

        this.me.delta(0, 1, "r b");
        assertThat(eventsAt(2)).isEmpty();
        assertThat(this.tracker.hasDepartures()).isFalse();
    }

    @Test
    void goneFollowsTheGraceWithNoFurtherFrame() {
        this.me.delta(0, 1, "r b");
        assertThat(eventsAt(0)).isEmpty();
        assertThat(eventsAt(999)).isEmpty();
        assertThat(this.tracker.hasDepartures()).isTrue();

        assertThat(eventsAt(1000)).containsExactly("entity.gone b{x=1} null");
        assertThat(this.tracker.hasDepartures()).isFalse();
    }

    @Test
    void leavingTheWorldNeedsNoGrace() {
        this.me.model.clear();

        assertThat(eventsAt(1)).containsExactly("entity.gone b{x=1} null");
    }

    private List<String> eventsAt(long millis) {
        List<String> events = new ArrayList<>();
        this.tracker.advance(
                this.me.view(),
                TimeUnit.MILLISECONDS.toNanos(millis),
                (topic, change) -> events.add(topic + " " + change.entity() + " " + change.previous()));
        return events;
    }
}
