package dev.asobi.spring.test.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.ManualClockServer;
import dev.asobi.spring.test.internal.ManualTimers;
import dev.asobi.spring.test.internal.RawClient;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTests {

    @AutoClose
    private final ManualClockServer stage = new ManualClockServer(true);

    /** Against the rates measured on a real server, with refused calls put back in line. */
    @ParameterizedTest
    @CsvSource({"3, 2.7, 1.0", "5, 4.5, 2.1", "60, 55, 30"})
    void sustainsWhatTheRealServerDoes(int limit, double offered, double measured) {
        AtomicLong now = new AtomicLong();
        SlidingWindow window = new SlidingWindow(limit, 1000, now::get);
        int admitted = 0;
        for (int call = 0; call < offered * 40; call++) {
            now.set(137 + (long) (call * 1000 / offered));
            admitted += window.check("").admitted() ? 1 : 0;
        }
        assertThat(admitted / 40.0).isBetween(measured * 0.9, measured * 1.1);
    }

    @Test
    void aFullWindowBlocksTheFirstHalfOfTheNext() {
        AtomicLong now = new AtomicLong(1);
        SlidingWindow window = new SlidingWindow(10, 1000, now::get);
        assertThat(window.check("a")).isEqualTo(new SlidingWindow.Verdict(true, 9, 1999));
        assertThat(Stream.generate(() -> window.check("a")).limit(20).filter(SlidingWindow.Verdict::admitted))
                .hasSize(9);
        assertThat(window.check("b").admitted()).isTrue();
        for (long time : new long[] {1999, 2001, 3099}) {
            now.set(time);
            assertThat(window.check("a").admitted()).as("at %d", time).isFalse();
        }
        now.set(3101);
        assertThat(window.check("a").admitted()).isTrue();
    }

    @Test
    void theFourthRegistrationIsRefused() {
        List<HttpResponse<String>> responses = IntStream.range(0, 4)
                .mapToObj(i -> RawClient.post(
                        this.stage.backend.url() + "/api/v1/auth/register",
                        "",
                        Map.of("username", "ada" + i, "password", ManualClockServer.PASSWORD)))
                .toList();
        assertThat(responses).extracting(HttpResponse::statusCode).containsExactly(200, 200, 200, 429);
        assertThat(responses.get(0).headers().firstValue("x-ratelimit-remaining"))
                .contains("2");
        assertThat(responses.get(3).headers().firstValue("retry-after")).contains("0");
        assertThat(this.stage.backend.activity.refusals()).isEqualTo(Map.of("http_rate_limited", 1L));
    }

    @ParameterizedTest
    @CsvSource({"true, true, false, false", "true, false, true, false", "false, true, true, true"})
    void limitsCanBeLifted(boolean limits, boolean addressLimits, boolean connectsFreely, boolean joinsFreely) {
        Limits lifted = new Limits(limits, addressLimits, new ManualTimers(), new ActivityLog(0));
        assertThat(IntStream.range(0, 100).allMatch(i -> lifted.admits(Limits.Limit.CONNECT, "")))
                .isEqualTo(connectsFreely);
        assertThat(IntStream.range(0, 100).allMatch(i -> lifted.admits(Limits.Limit.JOIN, "ada")))
                .isEqualTo(joinsFreely);
    }

    @Test
    void theThirdResyncAndTheSixthCrossingAreRefused() {
        String token = this.stage.newToken();
        RawClient peer = this.stage.connect(token);
        peer.request("world.create", Map.of("mode", "meadow"));
        IntStream.range(0, 3).forEach(i -> peer.send("world.resync", Map.of("zone", List.of(1, 1))));
        peer.settle();
        assertThat(peer.payloads("world.tick")).hasSize(9 + 2);
        for (int i = 0; i < 6; i++) {
            peer.input(i, Map.of("x", (i % 2 == 0) ? 500 : 300));
            this.stage.advance(50);
        }
        this.stage.advance(2000);
        assertThat(peer.view().get(this.stage.playerOf(token)).path("x").asDouble())
                .isEqualTo(400);
        assertThat(this.stage.backend.activity.refusals())
                .isEqualTo(Map.of("resync_rate_limited", 1L, "crossing_rate_limited", 1L));
    }

    @Test
    void anAccessTokenLastsItsLifetime() {
        String token = this.stage.newToken();
        this.stage.advance(Duration.ofHours(1).toMillis() - 1);
        assertThat(this.stage.playerOf(token)).isNotNull();
        this.stage.advance(1);
        assertThat(this.stage.playerOf(token)).isNull();
    }
}
