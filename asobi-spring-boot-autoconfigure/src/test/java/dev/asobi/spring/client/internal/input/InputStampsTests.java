package dev.asobi.spring.client.internal.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import dev.asobi.spring.world.Prediction;
import dev.asobi.spring.world.internal.Predictor;
import dev.asobi.spring.world.internal.TickReceiver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InputStampsTests {

    private final InputStamps stamps = new InputStamps();

    private final List<Long> lags = new ArrayList<>();

    @Test
    void theCounterOnlyRisesAndStopsAtTheServersGreatest() {
        assertThat(this.stamps.next()).isEqualTo(1);
        this.stamps.saw(50);
        this.stamps.saw(7);
        this.stamps.saw(Long.MAX_VALUE);
        this.stamps.forget();
        assertThat(this.stamps.next()).isEqualTo(51);

        this.stamps.acknowledged(OutgoingFrame.MAX_SEQ - 1, this.lags::add, 0);
        assertThat(List.of(this.stamps.next(), this.stamps.next())).containsOnly(OutgoingFrame.MAX_SEQ);
    }

    @Test
    void anAckCoversEveryLowerStampInWhateverOrderTheyWent() {
        this.stamps.sent(9, 100, null);
        this.stamps.sent(2, 110, null);
        this.stamps.sent(3, 120, null);

        this.stamps.acknowledged(5, this.lags::add, 150);
        this.stamps.sent(4, 160, null);

        assertThat(this.lags).containsExactly(40L, 30L);
        assertThat(this.stamps.pending()).isEqualTo(1);
        assertThat(this.stamps.oldestAge(200)).isEqualTo(100);
    }

    @Test
    void aServerThatNeverAcksCostsABoundedQueueWhoseAgeKeepsRising() {
        this.stamps.keepInputs(true);
        IntStream.range(0, 2000).forEach((time) -> this.stamps.sent(this.stamps.next(), time, time));

        assertThat(this.stamps.pendingInputs()).hasSize(512).endsWith(1999);
        assertThat(this.stamps.oldestAge(5000)).isEqualTo(5000);

        this.stamps.acknowledged(2000, this.lags::add, 5000);
        assertThat(this.lags).startsWith(5000L);
        assertThat(this.stamps.oldestAge(6000)).isZero();
    }

    @Test
    void predictionReplaysKeptInputsOfItsTypeUntilTheyAreAcknowledged() {
        TickReceiver me = new TickReceiver();
        AtomicInteger closes = new AtomicInteger();
        Prediction prediction = new Predictor<>(
                Integer.class,
                (self, dx) -> self.with("x", self.x() + dx),
                () -> new Predictor.Basis(me.view().self().orElse(null), this.stamps.pendingInputs()),
                (closed) -> closes.incrementAndGet());
        this.stamps.sent(1, 0, 1000);
        this.stamps.keepInputs(true);
        this.stamps.sent(2, 0, 1);
        this.stamps.sent(3, 0, "wave");
        this.stamps.sent(4, 0, 2);
        assertThat(prediction.self()).isEmpty();

        me.keyframe(0, 0, "a me 10");
        assertThat(prediction.self()).map(GameEntity::x).contains(13.0);
        assertThat(prediction.pending()).isEqualTo(2);

        this.stamps.acknowledged(2, this.lags::add, 0);
        assertThat(prediction.self()).map(GameEntity::x).contains(12.0);

        prediction.close();
        prediction.close();
        assertThat(closes).hasValue(1);
    }
}
