package dev.asobi.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.ConfigurableApplicationContext;

/** Follows the page's links as a browser would, wherever Actuator is. */
class InspectorOverHttpTests {

    private final HttpClient http = HttpClient.newHttpClient();

    @AutoClose
    private final EmbeddedAsobiServer server =
            EmbeddedAsobiServer.builder().virtualTime(true).addressLimits(false).start();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            servlet  | read-only    | /app/ops/bots/page | server.servlet.context-path=/app management.endpoints.web.base-path=/ops management.endpoints.web.path-mapping.asobiui=bots/page
            reactive | unrestricted | /ops/asobiui       | management.server.port=0 management.server.address=127.0.0.1 management.server.base-path=/ops management.endpoints.web.base-path=/
            """)
    void thePageFindsItsFilesAndItsEndpoint(String stack, String access, String path, String more) {
        String properties =
                "spring.main.web-application-type=%s management.endpoint.asobi.access=%s asobi.recorder.frames=20 %s"
                        .formatted(stack, access, more);
        try (ConfigurableApplicationContext service = Garrison.start(this.server, properties.split(" "))) {
            this.server.advance(Duration.ofSeconds(3));
            URI page = URI.create(
                    "http://127.0.0.1:" + service.getEnvironment().getProperty("local.management.port") + path);
            String html = get(page, "text/html");
            get(page.resolve(attribute(html, "stylesheet\" href")), "text/css");
            URI script = page.resolve(attribute(html, "src"));
            assertThat(get(script, "text/javascript")).contains("./roster.js");
            assertThat(send(HttpRequest.newBuilder(script.resolve("index.html")))
                            .statusCode())
                    .isEqualTo(404);

            URI bot = page.resolve(attribute(html, "data-endpoint") + "/guards/1");
            assertThat(get(bot, "application/")).contains("\"playerId\"", "\"self\"", "\"entities\"", "world.input");
            assertThat(get(URI.create(bot + "/tape"), "application/jsonl")).startsWith("{\"asobi_tape\":1,");

            boolean isWritable = access.equals("unrestricted");
            assertThat(get(page.resolve(attribute(html, "data-endpoint")), "application/"))
                    .contains("\"writable\":" + isWritable);
            HttpRequest.Builder stop = HttpRequest.newBuilder(bot)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString("{\"frames\":0}"));
            assertThat(send(stop).statusCode()).isEqualTo(isWritable ? 200 : 405);
            assertThat(get(bot, "application/")).contains("\"recording\":" + (isWritable ? 0 : 20));

            assertThat(send(stop.uri(URI.create(bot + "/walk"))
                                    .POST(HttpRequest.BodyPublishers.ofString("{\"x\":420,\"y\":300}")))
                            .statusCode())
                    .isEqualTo(isWritable ? 200 : 405);
            this.server.advance(Duration.ofSeconds(1));
            assertThat(get(bot, "application/").contains("Sent by the inspector"))
                    .isEqualTo(isWritable);
        }
    }

    private static String attribute(String html, String name) {
        return Pattern.compile(name + "=\"([^\"]*)")
                .matcher(html)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private String get(URI uri, String type) {
        HttpResponse<String> response = send(HttpRequest.newBuilder(uri));
        assertThat(response.statusCode()).as(uri.toString()).isEqualTo(200);
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith(type);
        return response.body();
    }

    private HttpResponse<String> send(HttpRequest.Builder request) {
        return this.http
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }
}
