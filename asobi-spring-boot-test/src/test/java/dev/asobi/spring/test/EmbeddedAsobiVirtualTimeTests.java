package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig
@EmbeddedAsobi(virtualTime = true, seed = 7, networkDelay = "20ms", blockingLimit = "1m")
class EmbeddedAsobiVirtualTimeTests {

    @Autowired
    EmbeddedAsobiServer server;

    @Test
    void itsClockReplacesTheApplicationsAndItsSeedGivesTheIds(@Autowired Clock clock) {
        this.server.advance(Duration.ofHours(2));
        assertThat(clock.instant()).isEqualTo("2030-01-01T02:00:00Z");
        try (EmbeddedAsobiServer twin =
                EmbeddedAsobiServer.builder().virtualTime(true).seed(7).build()) {
            twin.advance(Duration.ofHours(2));
            assertThat(twin.newPlayer()).isEqualTo(this.server.newPlayer());
        }
    }

    @Test
    void whatNeedsTheOtherKindOfTimeSaysSo() {
        assertThatIllegalStateException().isThrownBy(this.server::port).withMessageContaining("no port");
        assertThatIllegalArgumentException()
                .isThrownBy(EmbeddedAsobiServer.builder().virtualTime(true).port(8084)::build)
                .withMessageContaining("no port");
        assertThatIllegalArgumentException()
                .isThrownBy(EmbeddedAsobiServer.builder().networkDelay(Duration.ofMillis(1))::build)
                .withMessageContaining("virtualTime");
        try (EmbeddedAsobiServer real = EmbeddedAsobiServer.builder().build()) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> real.advance(Duration.ofSeconds(1)))
                    .withMessageContaining("virtualTime");
        }
    }

    @Test
    void aConditionThatNeverHoldsFailsAtItsLimit() {
        try (EmbeddedAsobiServer idle =
                EmbeddedAsobiServer.builder().virtualTime(true).start()) {
            assertThatThrownBy(() -> idle.advanceUntil(() -> false, Duration.ofMillis(1234)))
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("1234 ms of virtual time");
            assertThat(idle.clock().instant()).isEqualTo("2030-01-01T00:00:01.234Z");
        }
    }

    @Configuration(proxyBeanMethods = false)
    static class Application {

        @Bean
        Clock clock() {
            return Clock.systemUTC();
        }
    }
}
