package dev.asobi.inspector;

import static dev.asobi.inspector.Browser.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiBotConfig;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.navigation.NavigationMap;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Walls, paths and clicks. The map shows the square from (0, 0) to (600, 600), with a wall east of its centre. */
@ExtendWith(Browser.Installed.class)
@Tag("slow")
class InspectorNavigationTests {

    /** The inspector leaves this many pixels round what it fits into the map. */
    private static final int MARGIN = 28;

    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().virtualTime(true).addressLimits(false).start();

    private ConfigurableApplicationContext service;

    private double scale;

    private void open(Browser browser, String access) {
        this.service = Garrison.start(Town.class, this.server, "management.endpoint.asobi.access=" + access);
        this.server.advance(Duration.ofSeconds(5));
        browser.open("http://127.0.0.1:%s/actuator/asobiui#fleet=guards&index=0"
                .formatted(this.service.getEnvironment().getProperty("local.server.port")));
        eventually(() -> assertThat(browser.text("#access")).isNotEmpty());
        eventually(() -> assertThat(isDrawnIn(browser, "wall", 420, 300)).isTrue());
    }

    @AfterEach
    void stop() {
        this.service.close();
        this.server.close();
    }

    private void measure(Browser browser) {
        Number side = (Number) browser.run("return Math.min(map.clientWidth, map.clientHeight)");
        this.scale = (side.doubleValue() - 2 * MARGIN) / 600;
    }

    private int fromCentre(double coordinate) {
        return (int) Math.round((coordinate - 300) * this.scale);
    }

    private void click(Browser browser, double x, double y) {
        measure(browser);
        browser.click("#map", fromCentre(x), fromCentre(y));
    }

    /** Says whether a colour of the style sheet is within eight pixels of a point of the game. */
    private boolean isDrawnIn(Browser browser, String colour, double x, double y) {
        measure(browser);
        return (Boolean) browser.run("""
                const { data } = map.getContext("2d").getImageData(map.width / 2 + %d - 8, map.height / 2 + %d - 8, 16, 16);
                const hex = (at) => "#" + [...data.slice(at, at + 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
                return data.some((_, at) => at %% 4 === 0 && hex(at) === getComputedStyle(map).getPropertyValue("--%s"))""".formatted(fromCentre(x), fromCentre(y), colour));
    }

    private GameEntity guard() {
        return this.service
                .getBean(AsobiFleet.class)
                .bot(0)
                .orElseThrow()
                .world()
                .view()
                .self()
                .orElseThrow();
    }

    private void playUntilShown(Browser browser, String selector, String text) {
        eventually(() -> {
            this.server.advance(Duration.ofMillis(10));
            assertThat(browser.text(selector)).contains(text);
        });
    }

    @Test
    void aClickSendsTheBotRoundTheWallWhileItsOwnWalksWait(Browser browser) {
        open(browser, "unrestricted");
        eventually(() -> assertThat(browser.text("#hint")).startsWith("Click the ground"));
        assertThat(isDrawnIn(browser, "wall", 200, 300)).isFalse();

        click(browser, 420, 300);
        playUntilShown(browser, "#failures", "the goal is inside a wall");

        click(browser, 100, 100);
        playUntilShown(browser, "#routines", "Sent by the inspector");
        assertThat(isDrawnIn(browser, "accent", 520, 300)).isFalse();
        click(browser, 520, 300);
        playUntilShown(browser, "#facts", "Path to 5");
        assertThat(isDrawnIn(browser, "accent", 520, 300)).isTrue();

        this.server.advanceUntil(() -> Math.abs(guard().y() - 300) > 100, Duration.ofSeconds(6));
        this.server.advanceUntil(() -> guard().x() > 514 && Math.abs(guard().y() - 300) < 6, Duration.ofSeconds(6));
        this.server.advanceUntil(() -> guard().x() < 380, Duration.ofSeconds(20));
        eventually(() -> assertThat(browser.text("#routines")).doesNotContain("Sent by the inspector"));
    }

    @Test
    void withoutWriteAccessAClickAsksForNothing(Browser browser) {
        open(browser, "read-only");
        browser.run(
                "window.posts = 0; const get = fetch; fetch = (url, how) => { posts += how.method ? 1 : 0; return get(url, how); }");
        click(browser, 520, 300);
        assertThat(browser.run("return posts")).isEqualTo(0L);
        assertThat(browser.texts("#hint")).isEmpty();
    }

    /** Its first guard goes back to the others, with a new walk at least every second, which would otherwise go before the inspector's. */
    @EnableAutoConfiguration
    @Import(Sentry.class)
    static class Town {

        @Bean
        NavigationMap walls() {
            return NavigationMap.grid(15, 15, 40, (column, row) -> column != 10 || row < 5 || row > 9)
                    .withRadius(6);
        }

        @Bean
        Locomotion locomotion() {
            return (self, x, y) -> {
                double share = Math.min(1, 5 / Math.hypot(x - self.x(), y - self.y()));
                return Map.of("dx", (x - self.x()) * share, "dy", (y - self.y()) * share);
            };
        }
    }

    @AsobiBot("guards")
    static class Sentry {

        @AsobiRoutine
        void stand(Routine r, @AsobiBotConfig Garrison.Post post) {
            while (post.x() > 300) {
                r.view().nearest().ifPresent((other) -> r.follow(other.id(), 5, Duration.ofSeconds(1)));
                r.sleep(Duration.ofMillis(100));
            }
        }
    }
}
