package dev.asobi.sample;

import static dev.asobi.inspector.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.inspector.Browser;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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

    @Test
    @Order(1)
    void theSceneHasHealthsReason() {
        JsonNode scene = sample.get("/scene").json();
        String reason = sample.manage("/actuator/health/asobi")
                .json()
                .at("/details/fleets/wolves/notReady/wolves-1")
                .asString();
        assertThat(reason).startsWith("failed: ");
        assertThat(scene.path("problem").asString()).isEqualTo("1 of 5 clients are not ready. wolves-1: " + reason);
    }

    @ParameterizedTest
    @CsvSource({"/, #groups tr", "/actuator/asobiui, #fleets li"})
    @Order(2)
    @Tag("slow")
    @ExtendWith(Browser.Installed.class)
    void ackLagIsThatOfTheLastSecondsAndAStallIsNamed(String path, String rows, Browser browser) {
        server.faults().delayAcks(Duration.ofMillis(700));
        server.advance(Duration.ofSeconds(2));
        browser.open(url(path));
        playUntilSheepShow("[78]\\d\\d ms", rows, browser);
        server.faults().delayAcks(Duration.ZERO);
        playUntilSheepShow("1?\\d?\\d ms", rows, browser);

        server.faults().goSilent();
        try {
            server.advance(Duration.ofMillis(3200));
            eventually(() -> assertThat(browser.texts(rows)).contains("sheep 2 / 2 stalled 3 s"));
        } finally {
            server.faults().resume();
        }
        playUntilSheepShow("\\d+ ms", rows, browser);
    }

    private static void playUntilSheepShow(String lag, String rows, Browser browser) {
        eventually(() -> {
            server.advance(Duration.ofMillis(50));
            assertThat(browser.texts(rows)).anyMatch((row) -> row.matches("sheep 2 / 2 " + lag));
        });
    }

    private static String url(String path) {
        return "http://127.0.0.1:" + sample.property("local.server.port") + path;
    }

    /** Goes last, since it stops the service. */
    @Test
    @Order(3)
    @Tag("slow")
    @ExtendWith(Browser.Installed.class)
    void theHomePageLinksToTheInspectorAndDimsWithoutTheService(Browser browser) {
        browser.open(url("/"));
        browser.find("#inspector").click();
        eventually(() -> assertThat(browser.text("#fleets")).contains("sheep 2 / 2"));
        browser.open(url("/"));
        eventually(() -> assertThat(browser.text("#status")).startsWith("Health is down. 1 of 5"));
        assertThat(browser.isDimmed("#field")).isFalse();
        sample.close();
        eventually(() -> assertThat(browser.isDimmed("#field")).isTrue());
    }
}
