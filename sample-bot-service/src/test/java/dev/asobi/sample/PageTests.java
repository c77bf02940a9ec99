package dev.asobi.sample;

import static dev.asobi.inspector.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.asobi.inspector.Browser;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import tools.jackson.databind.JsonNode;

/** The home page, over a game that stands still in virtual time, and in which one wolf cannot sign in. */
@TestMethodOrder(OrderAnnotation.class)
class PageTests {

    private static EmbeddedAsobiServer server;

    private static RunningSample sample;

    @BeforeAll
    static void start() {
        server = EmbeddedAsobiServer.builder()
                .virtualTime(true)
                .addressLimits(false)
                .networkDelay(Duration.ofMillis(10))
                .start();
        server.newPlayer("wolves-1", "from-another-secret");
        sample = new RunningSample(
                Map.of(
                        "asobi.url", server.url(),
                        "asobi.fleets.wolves.size", "2",
                        "asobi.fleets.sheep.size", "2",
                        "fleet.secret", "only-for-tests",
                        "shepherd.password", "only-for-tests"),
                (context) -> server.clientBeans().forEach(context.getBeanFactory()::registerSingleton));
        server.advance(Duration.ofSeconds(10));
    }

    @AfterAll
    static void stop() {
        sample.close();
        server.close();
    }

    private static double meanLag() {
        JsonNode meter = sample.manage("/actuator/metrics/asobi.ack.lag?tag=client:sheep")
                .json();
        return 1000
                * meter.at("/measurements/1/value").asDouble()
                / meter.at("/measurements/0/value").asDouble();
    }

    @Test
    @Order(1)
    void theSceneHasTheMetersLagAndHealthsReason() {
        JsonNode scene = sample.get("/scene").json();
        assertThat(scene.path("groups"))
                .filteredOn((group) -> group.path("name").asString().equals("sheep"))
                .singleElement()
                .satisfies((sheep) -> assertThat(sheep.path("ackLagMs").asDouble())
                        .isPositive()
                        .isCloseTo(meanLag(), within(0.001)));
        String reason = sample.manage("/actuator/health/asobi")
                .json()
                .at("/details/fleets/wolves/notReady/wolves-1")
                .asString();
        assertThat(reason).startsWith("failed: ");
        assertThat(scene.path("problem").asString()).isEqualTo("1 of 5 clients are not ready. wolves-1: " + reason);
    }

    /** Goes last, since it stops the service. */
    @Test
    @Order(2)
    @ExtendWith(Browser.Installed.class)
    void bothPagesShowThatLagAndTheHomePageDimsWithoutTheService(Browser browser) {
        String row = "sheep 2 / 2 %d ms".formatted(Math.round(meanLag()));
        String home = "http://127.0.0.1:" + sample.property("local.server.port");
        browser.open(home);
        browser.find("#inspector").click();
        eventually(() -> assertThat(browser.texts("#fleets li")).contains(row));
        browser.open(home);
        eventually(() -> assertThat(browser.texts("#groups tr")).contains(row));
        assertThat(browser.text("#status")).startsWith("Health is down. 1 of 5");
        assertThat(browser.isDimmed("#field")).isFalse();
        sample.close();
        eventually(() -> assertThat(browser.isDimmed("#field")).isTrue());
    }
}
