package dev.asobi.spring.test.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.net.Json;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds the server to the HTTP recordings of the routes that it has: the status, whether the body is JSON, and the body.
 * Ids, tokens and guest names are matched one to one. Times are checked for their format only, and the wording of error
 * and validation messages is not compared.
 */
class HttpRecordingTests {

    private static final Pattern GENERATED = Pattern.compile(
            "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|(ACCESS|REFRESH)_\\d+|guest_\\p{XDigit}{16}");

    private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:[1-5]?\\dZ");

    /** The stand-in has no HTTP/2, CORS, HTML error pages or Erlang VM, and of the ops routes only a few. */
    private static final Pattern NOT_REPRODUCED =
            Pattern.compile("h2c.*|preflight|.*Accept.*|health|stats|export.*|purge.*|guests only");

    @AutoClose
    private final ManualClockServer stage = new ManualClockServer(false);

    private final Map<String, String> aliases = new HashMap<>();

    private final SoftAssertions softly = new SoftAssertions();

    /** The files share their players, so they are played on one server. */
    @Test
    void answersAsRecorded() {
        List.of("cy_k1", "di_k1").forEach(this.stage::register);
        this.aliases.put("ACCESS_15", this.stage.newToken());
        List<JsonNode> exchanges = Stream.of("auth", "guest", "players", "rpc", "probes", "ops")
                .flatMap(file -> ManualClockServer.recording("http/" + file).stream()
                        .filter(line -> !file.equals("ops")
                                || line.at("/request/path").asString().matches(".*/ops/(stats|players|ext).*")))
                .filter(line ->
                        !NOT_REPRODUCED.matcher(line.path("note").asString()).matches())
                .toList();
        exchanges.forEach(this::play);
        this.softly.assertAll();
        assertThat(exchanges).hasSizeGreaterThan(100);
    }

    private void play(JsonNode exchange) {
        String note = exchange.path("note").asString();
        JsonNode request = exchange.path("request");
        if (note.equals("unlink")) {
            RawClient.post(
                    this.stage.backend.url() + "/api/v1/auth/link",
                    this.aliases.get("ACCESS_1"),
                    Map.of("provider", "discord", "token", "t"));
        } else if (note.equals("erase: username missing")) {
            this.aliases.put(request.path("path").asString().split("/")[5], this.stage.register("fay_k1"));
        }
        HttpResponse<String> response = RawClient.http(build(request)).join();
        JsonNode recorded = exchange.path("response");
        this.softly
                .assertThat(response.statusCode())
                .as(note)
                .isEqualTo(recorded.path("status").asInt());
        this.softly
                .assertThat(response.headers().firstValue("content-type").orElse(""))
                .as(note)
                .isEqualTo(recorded.at("/headers/content-type").asString(""));
        JsonNode body = RawClient.json(response.body().isEmpty() ? "null" : response.body());
        learn(recorded.path("body"), body);
        this.softly
                .assertThat(mask("", body))
                .as(note)
                .isEqualTo(
                        mask("", RawClient.json(substitute(recorded.path("body").toString()))));
    }

    private HttpRequest.Builder build(JsonNode request) {
        // The recordings try tokens on /wallets, for which any player route will do.
        String path = substitute(request.path("path").asString()).replace("/wallets", "/players/" + new UUID(0, 0));
        HttpRequest.Builder builder = HttpRequest.newBuilder(URI.create(this.stage.backend.url() + path));
        String json = request.path("body").isNull()
                ? ""
                : substitute(request.path("body").toString());
        String body = request.path("raw").asString(json);
        if (!body.isEmpty() || request.at("/headers/content-type").isString()) {
            builder.header("content-type", request.at("/headers/content-type").asString("application/json"));
        }
        if (request.has("token")) {
            builder.header(
                    "authorization",
                    "Bearer " + substitute(request.path("token").asString()));
        }
        HttpRequest.BodyPublisher publisher = HttpRequest.BodyPublishers.ofString(body);
        boolean chunked = request.path("headers").has("transfer-encoding");
        return builder.method(
                request.path("method").asString(),
                chunked ? HttpRequest.BodyPublishers.fromPublisher(publisher) : publisher);
    }

    private void learn(JsonNode recorded, JsonNode actual) {
        if (recorded.isString()
                && GENERATED.matcher(recorded.asString()).matches()
                && actual.isString()
                && !this.aliases.containsValue(actual.asString())) {
            this.aliases.putIfAbsent(recorded.asString(), actual.asString());
        }
        recorded.forEachEntry((name, value) -> learn(value, actual.path(name)));
        for (int i = 0; recorded.isArray() && i < recorded.size(); i++) {
            learn(recorded.path(i), actual.path(i));
        }
    }

    private String substitute(String text) {
        String expanded = Pattern.compile("<x\\*(\\d+)>")
                .matcher(text)
                .replaceAll(run -> "x".repeat(Integer.parseInt(run.group(1))));
        return GENERATED.matcher(expanded).replaceAll(name -> this.aliases.getOrDefault(name.group(), name.group()));
    }

    private static JsonNode mask(String path, JsonNode node) {
        if (node.isObject()) {
            ObjectNode masked = Json.object();
            node.forEachEntry((name, value) -> masked.set(name, mask(path + "/" + name, value)));
            return masked;
        }
        if (node.isArray()) {
            return Json.tree(node.valueStream().map(item -> mask(path, item)).toList());
        }
        boolean wording = path.matches(".*/(error/message|(fields|errors)/\\w+)");
        return (node.isString() && (wording || TIME.matcher(node.asString()).matches())) ? Json.tree("masked") : node;
    }
}
