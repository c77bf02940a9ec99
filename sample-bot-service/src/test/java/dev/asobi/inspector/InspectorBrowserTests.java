package dev.asobi.inspector;

import static dev.asobi.inspector.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Replay;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;
import org.springframework.context.ConfigurableApplicationContext;

/** The inspector in a real browser. The game runs in virtual time, so it stands still while the page is read. */
@ExtendWith(Browser.Installed.class)
@Tag("slow")
class InspectorBrowserTests {

    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().virtualTime(true).addressLimits(false).start();

    private ConfigurableApplicationContext service;

    private void open(Browser browser, String... properties) {
        this.service = Garrison.start(this.server, properties);
        this.server.advance(Duration.ofSeconds(10));
        browser.open("http://127.0.0.1:%s/actuator/asobiui"
                .formatted(this.service.getEnvironment().getProperty("local.server.port")));
    }

    @AfterEach
    void stop() {
        this.service.close();
        this.server.close();
    }

    @Test
    void aStuckBotIsFoundAndItsTapeShowsTheSameFault(Browser browser, @TempDir Path downloads) throws IOException {
        open(browser, "management.endpoint.asobi.access=unrestricted");
        String fault = "No progress from (300, 300) toward (300, 120)";
        eventually(() -> assertThat(browser.text("#heading")).contains("guards-1", fault));
        assertThat(browser.texts("#bots a")).hasSize(3).first().asString().contains("guards-1", fault);
        assertThat(browser.text("#routines")).contains("Guard.patrol", "waits in moveTo", "Garrison.java:");

        browser.find("#record").click();
        eventually(() -> assertThat(browser.text("#frames-note")).startsWith("Recording"));
        this.server.advance(Duration.ofSeconds(10));
        browser.find("#filter").sendKeys("sent -heartbeat");
        eventually(() ->
                assertThat(browser.texts("#frames li")).isNotEmpty().allMatch((row) -> row.contains("\"dz\":-5")));
        browser.find("#frames summary").click();
        eventually(() -> assertThat(browser.text("#frames pre")).contains("\"payload\": {", "\"dz\": -5.0"));
        Path tape = browser.download("#tape", downloads.resolve("guards-1.jsonl"));

        try (EmbeddedAsobiServer other =
                        EmbeddedAsobiServer.builder().virtualTime(true).seed(2).start();
                ConfigurableApplicationContext again = Garrison.start(other)) {
            Replay replay = other.replay(tape);
            replay.verify();
            assertThat(replay.sent()).hasSizeGreaterThan(30);
            AsobiClient guard = again.getBean(AsobiFleet.class).bot(1).orElseThrow();
            assertThat(guard.world().view().self().orElseThrow().y()).isEqualTo(300);
            browser.open("http://127.0.0.1:%s/actuator/asobiui#fleet=guards&index=1"
                    .formatted(again.getEnvironment().getProperty("local.server.port")));
            eventually(() -> assertThat(browser.text("#failures")).contains(fault));
        }
    }

    @Test
    void itWorksByKeyboardKeepsTextAsTextAndSaysWhatHasGone(Browser browser) {
        open(browser, "spring.main.web-application-type=reactive");
        String markup = "<img src=x><b>遊</b>";
        this.server.puppet("mallory").enterWorld("meadow").input(Map.of("set", Map.of("name", markup, markup, markup)));
        this.server.advance(Duration.ofSeconds(1));
        eventually(() -> assertThat(browser.text("#frames-note")).contains("Set asobi.recorder.frames"));
        assertThat(browser.texts("#record")).isEmpty();

        browser.press("/", "guards-2");
        eventually(() -> assertThat(browser.texts("#bots strong")).containsExactly("guards-2"));
        browser.press(Keys.TAB, Keys.ENTER);
        eventually(() -> assertThat(browser.text("#name")).isEqualTo("guards-2"));
        browser.find("#entity").sendKeys("<");
        eventually(() -> assertThat(browser.texts("#fields div")).contains(markup + " " + markup));
        assertThat(browser.texts("img, b")).isEmpty();

        this.server.stop();
        this.server.advance(Duration.ofSeconds(2));
        eventually(() -> {
            assertThat(browser.text("#banner"))
                    .startsWith("The Asobi server at ")
                    .contains("cannot be reached");
            assertThat(browser.isDimmed("#map")).isTrue();
        });
        assertThat(browser.isDimmed("nav")).isFalse();

        this.service.close();
        eventually(() -> assertThat(browser.text("#banner")).startsWith("The service does not answer"));
        assertThat(browser.isDimmed("nav")).isTrue();
    }
}
