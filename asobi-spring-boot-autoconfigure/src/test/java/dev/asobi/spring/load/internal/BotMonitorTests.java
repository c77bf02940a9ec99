package dev.asobi.spring.load.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import java.util.HashSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BotMonitorTests {

    private final SampleCollector collector = new SampleCollector();

    private final Measurements measured = new Measurements(0);

    private long millis;

    private long stamp;

    private final BotMonitor monitor = new BotMonitor(
            this.collector,
            () -> TimeUnit.MILLISECONDS.toNanos(this.millis),
            TimeUnit.SECONDS.toNanos(10),
            new HashSet<>());

    @Test
    void aBotThatWaitsForItsAckIsChargedWhatItWouldHaveSent() {
        play(100);
        send();
        this.millis += 10_000;
        this.monitor.inputAcknowledged(this.stamp, true);

        assertThat(figure(Figure.ACK_LAG, "count")).isEqualTo(201);
        assertThat(figure(Figure.ACK_LAG, "p75")).isCloseTo(5000, withinPercentage(3));
        assertThat(figure(Figure.UNANSWERED, "count")).isZero();
    }

    @Test
    void anIdleBotIsChargedNothing() {
        play(10);
        this.millis += 60_000;
        endHold();

        assertThat(figure(Figure.ACK_LAG, "count")).isEqualTo(10);
    }

    @Test
    void inputWaitsThroughALostSocketUntilTheBotIsBack() {
        play(10);
        send();
        this.monitor.socketLost();
        this.monitor.leftWorld();
        this.millis += 30_000;
        this.monitor.frameReceived("session.connected", 1);
        this.monitor.acksMayBeLost();
        this.monitor.placed(true, false);
        this.millis += 30_000;
        endHold();

        assertThat(figure(Figure.ACK_LAG, "count")).isEqualTo(311);
        assertThat(figure(Figure.ACK_LAG, "max")).isEqualTo(30_000);
        assertThat(figure(Figure.UNANSWERED, "count")).isEqualTo(1);
        assertThat(figure(Figure.HEARTBEAT, "count")).isEqualTo(3);
    }

    @Test
    void noInputIsForgottenHoweverManyWait() {
        for (int i = 0; i < 5 * InputLedger.MAX_ENTRIES; i++) {
            send();
            this.millis += 100;
        }
        endHold();

        assertThat(figure(Figure.UNANSWERED, "count")).isEqualTo(5120);
        assertThat(figure(Figure.ACK_LAG, "p50")).isCloseTo(256_000, withinPercentage(1));
    }

    @Test
    void aTeleportExcusesOnlyInputThatWasNotLate() {
        send();
        this.millis += 3000;
        send();
        this.millis += 200;
        this.monitor.acksMayBeLost();
        this.millis += 60_000;
        endHold();

        assertThat(figure(Figure.ACK_LAG, "count")).isEqualTo(1);
        assertThat(figure(Figure.ACK_LAG, "max")).isEqualTo(3200);
    }

    @Test
    void aGamesOwnNumbersLeaveNoSamples() {
        send();
        send();
        this.monitor.inputAcknowledged(1, false);
        this.monitor.gameAcksOwnNumbers();
        this.millis += 60_000;
        endHold();

        assertThat(figure(Figure.ACK_LAG, "count")).isNaN();
    }

    @Test
    void aSilentWorldHasNoTickRateOnlyWhileItOwesAcks() {
        for (int tick = 1; tick <= 61; tick++) {
            this.millis += 50;
            this.monitor.worldTicked(tick);
            this.monitor.worldTicked(0);
        }
        this.millis += 5000;
        endHold();
        assertThat(figure(Figure.TICK_RATE, "min")).isEqualTo(20);

        send();
        this.millis += 4000;
        endHold();
        assertThat(figure(Figure.TICK_RATE, "mean")).isCloseTo(5, withinPercentage(1));
    }

    @Test
    void eachMatchStateThatWasDueCountsButNotTheTimeBetweenMatches() {
        for (int match = 0; match < 2; match++) {
            this.monitor.placed(false, false);
            this.millis += 60_000;
            this.monitor.placed(true, true);
            for (int state = 0; state <= 15; state++) {
                this.millis += 100;
                this.monitor.frameReceived("match.state", 1);
            }
        }
        this.millis += 3000;
        endHold();

        assertThat(figure(Figure.STATE_INTERVAL, "count")).isEqualTo(60);
        assertThat(figure(Figure.STATE_INTERVAL, "max")).isEqualTo(3000);
    }

    @Test
    void callsCountWhenNeverAnsweredAndJoinsNotWhenRefused() {
        CompletableFuture<Void> timedOut = new CompletableFuture<>();
        CompletableFuture<Void> refused = new CompletableFuture<>();
        this.monitor.called("rpc.call", timedOut);
        this.monitor.called("rpc.call", new CompletableFuture<>());
        this.monitor.called("world.join", refused);
        this.monitor.frameReceived("matchmaker.queued", 1);
        refused.completeExceptionally(new AsobiException("world_full", "Full"));
        this.millis += 10_000;
        timedOut.completeExceptionally(new AsobiTimeoutException("Late", true, null));
        this.millis += 2000;
        endHold();

        assertThat(figure(Figure.RPC, "min")).isEqualTo(10_000);
        assertThat(figure(Figure.RPC, "max")).isEqualTo(12_000);
        assertThat(figure(Figure.TIME_TO_MATCH, "max")).isEqualTo(12_000);
        assertThat(figure(Figure.UNANSWERED, "count")).isEqualTo(2);
        assertThat(figure(Figure.JOIN, "count")).isNaN();
    }

    @Test
    void whatOneStageWasChargedIsNotChargedAgain() {
        CompletableFuture<Void> lost = new CompletableFuture<>();
        this.monitor.worldTicked(1);
        play(10);
        send();
        this.monitor.called("session.heartbeat", lost);
        this.monitor.frameReceived("matchmaker.queued", 1);
        this.millis += 9000;
        endHold();
        this.monitor.inputAcknowledged(this.stamp, true);
        this.monitor.frameReceived("match.matched", 1);
        this.monitor.worldTicked(21);
        this.millis += 10_000;
        endHold();
        this.millis += 6000;
        lost.completeExceptionally(new AsobiTimeoutException("Late", true, null));

        assertThat(figure(Figure.HEARTBEAT, "count")).isEqualTo(1);
        assertThat(figure(Figure.TIME_TO_MATCH, "count")).isEqualTo(1);
        assertThat(figure(Figure.ACK_LAG, "count")).isEqualTo(101);
        assertThat(figure(Figure.TICK_RATE, "count")).isEqualTo(10);
        assertThat(figure(Figure.UNANSWERED, "count")).isEqualTo(2);
    }

    @Test
    void anOutageOverSeveralStagesChargesEachWithItsOwnPart() {
        this.monitor.placed(true, true);
        for (int state = 0; state <= 10; state++) {
            this.millis += 100;
            this.monitor.frameReceived("match.state", 1);
        }
        this.monitor.socketLost();
        for (int stage = 0; stage < 3; stage++) {
            this.millis += 20_000;
            endHold();
        }
        this.monitor.frameReceived("session.connected", 1);
        this.monitor.frameReceived("match.state", 1);

        assertThat(figure(Figure.HEARTBEAT, "count")).isEqualTo(6);
        assertThat(figure(Figure.HEARTBEAT, "max")).isEqualTo(20_000);
        assertThat(figure(Figure.STATE_INTERVAL, "count")).isEqualTo(610);
        assertThat(figure(Figure.STATE_INTERVAL, "max")).isEqualTo(20_000);
    }

    @Test
    void whatEndsAfterItsStageStillCountsForThatStage() {
        CompletableFuture<Void> lost = new CompletableFuture<>();
        this.collector.beginRun(() -> TimeUnit.MILLISECONDS.toNanos(this.millis));
        this.monitor.called("session.heartbeat", lost);
        this.monitor.socketOpening();
        send();
        this.millis += 900;
        endHold();
        this.collector.endStage(TimeUnit.MILLISECONDS.toNanos(this.millis));
        this.millis += 100;
        this.monitor.inputAcknowledged(this.stamp, true);
        this.monitor.frameReceived("session.connected", 1);
        this.millis += 24_000;
        lost.completeExceptionally(new AsobiTimeoutException("Late", true, null));
        this.collector.time("shop.checkout", TimeUnit.SECONDS.toNanos(25));

        assertThat(this.collector.collect().pack().histograms()).isEmpty();
        Measurements late = this.collector.collectLate(0);
        assertThat(late.pack().histograms()).containsOnlyKeys("heartbeat", "connect", "ack-lag", "shop.checkout");
        assertThat(late.count("unanswered")).isEqualTo(1);
    }

    /** Sends inputs ten times a second, each acknowledged before the next. */
    private void play(int inputs) {
        for (int i = 0; i < inputs; i++) {
            send();
            this.millis += 100;
            this.monitor.inputAcknowledged(this.stamp, true);
        }
    }

    private void send() {
        this.monitor.inputSent(++this.stamp);
    }

    private void endHold() {
        this.monitor.countOverdue((figure) -> MeanInterval.STALL_THRESHOLD);
    }

    private double figure(Figure figure, String statistic) {
        this.measured.append(this.collector.collect());
        return new Statistic(figure, statistic).in(this.measured).orElse(Double.NaN);
    }
}
