package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.test.internal.RawClient;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

@SpringJUnitConfig(EmbeddedAsobiTests.Application.class)
@EmbeddedAsobi(opsSecret = "sesame", guestSignIn = false, idleTimeout = "300ms")
class EmbeddedAsobiTests {

    @Autowired
    EmbeddedAsobiServer server;

    @Autowired
    Environment environment;

    @Test
    void pointsTheApplicationAtTheServer() {
        assertThat(this.environment.getProperty("asobi.url")).isEqualTo(this.server.url());
        assertThat(this.environment.getProperty("asobi.ops.secret")).isEqualTo("sesame");
    }

    @Test
    void appliesItsAttributes() {
        assertThat(RawClient.post(
                                this.server.url() + "/api/v1/auth/guest",
                                "",
                                Map.of("device_id", "d", "device_secret", "s"))
                        .body())
                .contains("guest.disabled");
        try (RawClient peer = new RawClient(this.server.url())) {
            assertThat(peer.awaitClose()).isEqualTo(1000);
        }
    }

    @Test
    void aCachedContextKeepsItsServerUntilItIsClosed() throws Exception {
        TestContextManager first = new TestContextManager(Plain.class);
        ApplicationContext context = first.getTestContext().getApplicationContext();
        EmbeddedAsobiServer shared = context.getBean(EmbeddedAsobiServer.class);
        assertThat(shared).isNotSameAs(this.server);
        assertThat(context.getEnvironment().getProperty("asobi.ops.secret"))
                .isEqualTo(shared.opsSecret().orElseThrow());
        first.afterTestClass();
        TestContext second = new TestContextManager(AlsoPlain.class).getTestContext();
        assertThat(second.getApplicationContext().getBean(EmbeddedAsobiServer.class))
                .isSameAs(shared);
        RawClient.connected(shared.url(), shared.newPlayer().accessToken()).close();
        second.markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
        assertThat(shared.isRunning()).isFalse();
    }

    @Test
    void aBadDurationIsNamed() {
        assertThatThrownBy(() -> new TestContextManager(BadDuration.class)
                        .getTestContext()
                        .getApplicationContext())
                .hasStackTraceContaining("matchDuration must be a duration such as 2s, but is 'soon'");
    }

    @Nested
    class Inner {

        @Test
        void sharesTheServer(@Autowired EmbeddedAsobiServer inner) {
            assertThat(inner).isSameAs(EmbeddedAsobiTests.this.server);
        }
    }

    @Configuration
    static class Application {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi
    static class Plain {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi
    static class AlsoPlain {}

    @SpringJUnitConfig(Application.class)
    @EmbeddedAsobi(matchDuration = "soon")
    static class BadDuration {}
}
