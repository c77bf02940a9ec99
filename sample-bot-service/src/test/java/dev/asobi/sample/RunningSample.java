package dev.asobi.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.autoconfigure.AsobiServer;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The sample on a free port, started as its main method would, and a way to call it. */
final class RunningSample implements AutoCloseable {

    static final Duration PATIENCE = Duration.ofSeconds(60);

    private static final Map<String, String> DEFAULTS = Map.of(
            "server.port", "0",
            // Blank, so that an ASOBI_URL meant for other tests is not used.
            "asobi.url", "",
            // Without the secrets in config/application.properties.
            "spring.config.location", "classpath:/",
            "spring.main.banner-mode", "off");

    private final HttpClient http = HttpClient.newHttpClient();

    private final ConfigurableApplicationContext context;

    RunningSample(Map<String, String> properties) {
        this(properties, (context) -> {});
    }

    RunningSample(
            Map<String, String> properties, ApplicationContextInitializer<GenericApplicationContext> initializer) {
        Map<String, String> all = new HashMap<>(DEFAULTS);
        all.putAll(properties);
        this.context = new SpringApplicationBuilder(SampleApplication.class)
                .initializers(initializer)
                .run(all.entrySet().stream().map((entry) -> "--" + entry).toArray(String[]::new));
    }

    <T> T bean(Class<T> type) {
        return this.context.getBean(type);
    }

    boolean startedAServer() {
        return this.context.getBeanNamesForType(EmbeddedAsobiServer.class).length > 0;
    }

    String property(String name) {
        return this.context.getEnvironment().getProperty(name);
    }

    void awaitHealth() {
        await().atMost(PATIENCE).untilAsserted(() -> {
            Answer health = manage("/actuator/health");
            assertThat(health.status()).as(health.text()).isEqualTo(200);
        });
        bean(AsobiFleets.class).all().forEach((fleet) -> fleet.awaitReady(PATIENCE));
    }

    double count(String meter) {
        return manage("/actuator/metrics/" + meter)
                .json()
                .at("/measurements/0/value")
                .asDouble();
    }

    Answer get(String path) {
        return send(request("local.server.port", path));
    }

    Answer manage(String path) {
        return send(request("local.management.port", path));
    }

    Answer post(String path, String json) {
        return post(path, "application/json", json);
    }

    /** Signs in as a game would, waiting out the server's limit, and returns the access token of the service's own player. */
    String shepherdsToken() {
        String credentials = JsonMapper.shared()
                .writeValueAsString(Map.of(
                        "username", property("asobi.auth.username"), "password", property("asobi.auth.password")));
        HttpRequest.Builder login = HttpRequest.newBuilder(
                        URI.create(bean(AsobiServer.class).url() + "/api/v1/auth/login"))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(credentials));
        Answer answer = await().atMost(PATIENCE).until(() -> send(login), (reply) -> reply.status() != 429);
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
        return answer.json().required("access_token").asString();
    }

    Answer postAs(String token, String path, String json) {
        return send(request("local.server.port", path)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    Answer post(String path, String contentType, String body) {
        return send(request("local.server.port", path)
                .header("Content-Type", contentType)
                .POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder request(String port, String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + property(port) + path))
                .timeout(PATIENCE);
    }

    private Answer send(HttpRequest.Builder request) {
        HttpResponse<String> response = this.http
                .sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.body());
    }

    @Override
    public void close() {
        this.context.close();
    }

    record Answer(int status, String text) {

        JsonNode json() {
            return JsonMapper.shared().readTree(this.text);
        }

        String summary() {
            return this.status + " " + json().path("detail").asString();
        }
    }
}
