package dev.asobi.inspector;

import static dev.asobi.inspector.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.openqa.selenium.Keys;
import org.springframework.context.ConfigurableApplicationContext;

/** Single controls of the inspector, over one game. They watch the guard that cannot move, in zone 1, 1. */
@ExtendWith(Browser.Installed.class)
@Tag("slow")
class InspectorPageTests {

    private static EmbeddedAsobiServer server;

    private static ConfigurableApplicationContext service;

    private static String port;

    @BeforeAll
    static void start() {
        server = EmbeddedAsobiServer.builder()
                .virtualTime(true)
                .addressLimits(false)
                .start();
        service = Garrison.start(server, "asobi.recorder.frames=5000");
        port = service.getEnvironment().getProperty("local.server.port");
        server.advance(Duration.ofSeconds(5));
    }

    @AfterAll
    static void stop() {
        service.close();
        server.close();
    }

    private static void open(Browser browser) {
        browser.open("http://127.0.0.1:%s/actuator/asobiui#fleet=guards&index=1".formatted(port));
        eventually(() -> assertThat(browser.text("#name")).isEqualTo("guards-1"));
    }

    private static String guard() {
        return service.getBean(AsobiFleet.class).bot(1).orElseThrow().playerId();
    }

    private static void push(String type, Map<String, ?> payload) {
        server.push(guard(), type, payload);
        server.advance(Duration.ZERO);
    }

    /** Replaces all that the guard sees in its zone. */
    private static void see(Map<?, ?>... entities) {
        push(
                "world.tick",
                Map.of("zone", List.of(1, 1), "kf", true, "frame_seq", 0, "tick", 1, "updates", List.of(entities)));
    }

    private static Map<String, Object> entity(String id, Map<String, ?> fields) {
        Map<String, Object> entity = new HashMap<>(fields);
        entity.putAll(Map.of("op", "a", "id", id, "x", 300, "y", 300));
        return entity;
    }

    private static void filter(Browser browser, String words) {
        browser.find("#filter").sendKeys(Keys.chord(Keys.CONTROL, "a"), words);
    }

    @Test
    void theFilterSearchesAllThatIsRecorded(Browser browser) {
        push("world.old", Map.of("text", "x".repeat(5000) + " Needle"));
        for (int n = 0; n < 600; n++) {
            push("world.hay", Map.of("n", n));
        }
        open(browser);
        filter(browser, "needle -SENT");
        eventually(() -> assertThat(browser.texts("#frames strong")).containsExactly("world.old"));
        push("world.hay", Map.of());
        push("world.new", Map.of("text", "needle"));
        eventually(() -> assertThat(browser.texts("#frames strong")).containsExactly("world.new", "world.old"));

        browser.find("#pause").click();
        filter(browser, "world.old -needle");
        eventually(() -> assertThat(browser.text("#frames-note")).isEqualTo("No frame matches."));
        filter(browser, "session.connected");
        eventually(() -> assertThat(browser.texts("#frames strong")).containsExactly("session.connected"));
    }

    @Test
    void aBotWhoseEntityIsGoneShowsNoOtherPlayersFields(Browser browser) {
        see(entity(guard(), Map.of("hp", 1)), entity("bystander", Map.of("hp", 100)));
        open(browser);
        assertThat(browser.texts("#fields div")).contains("hp 1");
        see(entity("bystander", Map.of("hp", 100)));
        eventually(() -> assertThat(browser.text("#facts")).doesNotContain("Position"));
        assertThat(browser.texts("#fields div")).containsExactly("(id) " + guard());
    }

    @Test
    void theMenusGoOnAfterAChoice(Browser browser) {
        open(browser);
        browser.find("#entity").sendKeys("guards-0");
        see(entity("newcomer", Map.of()));
        eventually(() -> assertThat(browser.find("#entity").getText()).contains("newcomer"));
        browser.find("#colour").sendKeys("x");
        see(entity("newcomer", Map.of("mood", "calm")));
        eventually(() -> assertThat(browser.find("#colour").getText()).contains("mood"));
    }

    @Test
    void longIntegersKeepEveryDigit(Browser browser) {
        long odd = (1L << 53) + 1;
        see(entity(guard(), Map.of("owner", odd, "debts", List.of(-odd))));
        open(browser);
        assertThat(browser.texts("#fields div")).contains("owner " + odd, "debts [-" + odd + "]");
        push("world.prize", Map.of("owner", odd));
        eventually(() -> assertThat(browser.text("#frames li:first-child")).contains("{\"owner\":" + odd + "}"));
    }

    @Test
    void theMapsSettingsOutliveAReload(Browser browser) {
        open(browser);
        browser.find("#zone-size").sendKeys("250");
        browser.find("#colour").sendKeys("y");
        browser.find("#trails").click();
        open(browser);
        assertThat(browser.find("#zone-size").getDomProperty("value")).isEqualTo("250");
        assertThat(browser.find("#colour").getDomProperty("value")).isEqualTo("y");
        assertThat(browser.find("#trails").isSelected()).isFalse();
    }

    @Test
    void aFingerDragsTheMapUpAndNotThePage(Browser browser) {
        browser.asPhone(() -> {
            open(browser);
            browser.run("map.scrollIntoView({ block: 'center' })");
            Object top = browser.run("return map.getBoundingClientRect().top");
            Object picture = browser.run("return map.toDataURL()");
            browser.swipeUp(180, ((Number) top).intValue() + 200);
            assertThat(browser.run("return map.getBoundingClientRect().top")).isEqualTo(top);
            eventually(() -> assertThat(browser.run("return map.toDataURL()")).isNotEqualTo(picture));
        });
    }

    /** While the page is open, the service starts again, with write access and behind a gateway that answers 502. */
    @Nested
    class AfterARestart {

        @BeforeAll
        static void restart(Browser browser) {
            open(browser);
            eventually(() -> assertThat(browser.text("#access")).isEqualTo("Read only"));
            service.close();
            server.stub((request) -> true)
                    .status(502)
                    .header("Content-Type", "text/html")
                    .body("<h1>502 Bad Gateway</h1>")
                    .always();
            service = Garrison.start(server, "management.endpoint.asobi.access=unrestricted", "garrison.port=" + port);
            server.advance(Duration.ofSeconds(5));
            eventually(() -> assertThat(browser.text("#bots")).contains("not ready"));
        }

        @Test
        void writeAccessIsReadAgain(Browser browser) {
            eventually(() -> assertThat(browser.texts("#access, #record")).containsExactly("Write access", "Record"));
        }

        @Test
        void theBannerNamesTheGatewaysAnswer(Browser browser) {
            eventually(() -> assertThat(browser.text("#banner")).contains("cannot be reached", "502"));
        }

        @Test
        void onAPhoneTheBannerLeavesTheBotInSight(Browser browser) {
            browser.asPhone(() -> {
                eventually(() -> assertThat(browser.text("#banner")).isNotEmpty());
                browser.run("location.hash = 'fleet=guards&index=2'");
                eventually(() -> assertThat(browser.text("#name")).isEqualTo("guards-2"));
                assertThat(browser.run("""
                        const { x, y } = document.getElementById("name").getBoundingClientRect();
                        return document.elementFromPoint(x + 2, y + 2).id""")).isEqualTo("name");
            });
        }
    }
}
