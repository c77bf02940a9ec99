package dev.asobi.spring.test.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Economy;
import dev.asobi.spring.test.internal.net.Json;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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

    /** The stand-in has no HTTP/2, CORS, HTML error pages or Erlang VM, friends to block, or purge. Java cannot send a raw key. */
    private static final Pattern NOT_REPRODUCED = Pattern.compile(
            "h2c.*|preflight|.*Accept.*|health|stats|purge.*|guests only|.*who set the block|key with (bare|unescaped).*");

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
                                || line.at("/request/path")
                                        .asString()
                                        .matches(".*/ops/(stats|players(?!.*/export)|ext).*")))
                .filter(line ->
                        !NOT_REPRODUCED.matcher(line.path("note").asString()).matches())
                .toList();
        exchanges.forEach(this::play);
        this.softly.assertAll();
        assertThat(exchanges).hasSizeGreaterThan(100);
    }

    @Test
    void keepsDataAsRecorded() {
        List<JsonNode> exchanges = Stream.of(
                        "economy", "inventory", "leaderboards", "notifications", "saves", "storage", "chat-dm", "ops")
                .flatMap(file -> ManualClockServer.recording("http/" + file).stream())
                .filter(line -> !line.at("/request/path")
                        .asString()
                        .matches(".*/ops/(?!chat|economy|leaderboards|notifications|.*/export).*"))
                .filter(line ->
                        !NOT_REPRODUCED.matcher(line.path("note").asString()).matches())
                .toList();
        List<String> players = new ArrayList<>();
        for (String name : List.of("ada_k1", "bo_k1", "cy_k1", "di_k1")) {
            String id = this.stage.register(name);
            players.add(id);
            this.aliases.put(
                    "ACCESS_" + players.size(),
                    this.stage.backend.loop.call(
                            () -> this.stage.backend.tokens.issue(id).accessToken()));
        }
        // These two channels are named after the four players, in that order.
        List<String> recordedIds = Stream.of("send dm", "dm from the player who was blocked")
                .flatMap(note -> Stream.of(bodyOf("chat-dm", note)
                                .path("channel_id")
                                .asString()
                                .split(":"))
                        .skip(1))
                .toList();
        recordedIds.forEach(id -> this.aliases.put(id, players.get(recordedIds.indexOf(id))));
        for (JsonNode exchange : exchanges) {
            prepare(exchange, players.get(0), players.get(1));
            play(exchange);
        }
        this.softly.assertAll();
        assertThat(exchanges).hasSizeGreaterThan(120);
    }

    /** Does what was done to the recorded server between two exchanges, in SQL or on a socket. */
    private void prepare(JsonNode exchange, String ada, String bo) {
        Backend backend = this.stage.backend;
        Database data = backend.database;
        JsonNode body = RawClient.json(substitute(exchange.at("/response/body").toString()));
        switch (exchange.path("note").asString()) {
            case "wallets" -> {
                JsonNode item = bodyOf("ops", "item").path("data");
                backend.loop.run(() -> {
                    data.itemDefinitions.insert((ObjectNode) item);
                    data.economy.transact(ada, "gold", 100, Economy.GRANT);
                    data.economy
                            .give(ada, item.path("id").asString(), 5)
                            .putObject("metadata")
                            .put("engraved", "A");
                });
                this.stage.advance(60_000);
            }
            case "store" ->
                backend.loop.run(() -> body.path("listings").forEach(row -> data.listings.insert((ObjectNode) row)));
            case "purchase: inactive listing" ->
                backend.loop.run(() -> data.listings.insert(Json.object("id", exchange.at("/request/body/listing_id"))
                        .put("active", false)));
            case "stored rows but board not running" ->
                backend.loop.run(() -> {
                    data.leaderboards.submit("weekly_k1", bo, Json.tree(120));
                    data.leaderboards.submit("weekly_k1", ada, Json.tree(9_000_000_000L));
                    data.scores.find("weekly_k1", ada).orElseThrow().put("sub_score", 7);
                    data.leaderboards.stop();
                });
            case "list (seeded rows, one with microseconds)" ->
                backend.loop.run(
                        () -> body.path("notifications").forEach(row -> data.notifications.insert((ObjectNode) row)));
            case "eleventh slot" ->
                backend.loop.run(
                        () -> IntStream.range(0, 10).forEach(slot -> data.putSave(bo, "s" + slot, Json.object())));
            case "room history, literal colon" ->
                body.path("messages").forEach(message -> {
                    String room = message.path("channel_id").asString();
                    backend.loop.run(() -> {
                        backend.chat.allow(room, Set.of(ada, bo)::contains);
                        backend.chat.post(room, ada, message.path("content").asString());
                    });
                    this.stage.advance(1000);
                });
            case "dm history is empty after a minute of silence" -> this.stage.advance(60_000);
            case "chat channels" ->
                this.stage
                        .connect(substitute("ACCESS_1"))
                        .request("chat.join", Map.of("channel_id", body.at("/data/0/channel_id")));
            case "export" ->
                ((ObjectNode) exchange.at("/response/body/data"))
                        .remove(List.of("tokens", "stats", "identities", "match_records", "votes", "extensions"));
            default -> {}
        }
    }

    private static JsonNode bodyOf(String file, String note) {
        return ManualClockServer.recording("http/" + file).stream()
                .filter(line -> line.path("note").asString().equals(note))
                .findFirst()
                .orElseThrow()
                .at("/response/body");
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

        String path = substitute(request.path("path").asString());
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
        if (node.isLong() && path.endsWith("/sent_at")) {
            return Json.tree("epoch milliseconds");
        }
        boolean wording = path.matches(".*/(error/message|(fields|errors)/\\w+)");
        return (node.isString() && (wording || TIME.matcher(node.asString()).matches())) ? Json.tree("masked") : node;
    }
}
