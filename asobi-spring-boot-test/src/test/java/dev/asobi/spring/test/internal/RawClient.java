package dev.asobi.spring.test.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.test.internal.net.Json;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A client made of the JDK's alone. What it receives is kept as JSON, in the notation of the recordings. */
public final class RawClient implements WebSocket.Listener, AutoCloseable {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** Listens on the thread that reads: the JDK loses the end of a stream while a listener is busy on another. */
    private static final HttpClient SOCKETS =
            HttpClient.newBuilder().executor(Runnable::run).build();

    private final List<JsonNode> received = new CopyOnWriteArrayList<>();

    private final CompletableFuture<Integer> closed = new CompletableFuture<>();

    private final StringBuilder text = new StringBuilder();

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    private final WebSocket socket;

    private volatile CompletableFuture<Boolean> pong = new CompletableFuture<>();

    private int cid;

    public RawClient(String url) {
        this.socket = SOCKETS.newWebSocketBuilder()
                .buildAsync(URI.create(url.replace("http:", "ws:") + "/ws"), this)
                .orTimeout(10, TimeUnit.SECONDS)
                .join();
    }

    public static RawClient connected(String url, String token) {
        RawClient peer = new RawClient(url);
        assertThat(peer.request("session.connect", Map.of("token", token))
                        .path("type")
                        .asString())
                .isEqualTo("session.connected");
        return peer;
    }

    public static CompletableFuture<HttpResponse<String>> http(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofSeconds(10)).build(), HttpResponse.BodyHandlers.ofString());
    }

    public static HttpResponse<String> post(String url, String bearer, Object body) {
        return http(HttpRequest.newBuilder(URI.create(url))
                        .header("content-type", "application/json")
                        .header("authorization", "Bearer " + bearer)
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body))))
                .join();
    }

    public static JsonNode json(String text) {
        return Json.parse(text.getBytes(StandardCharsets.UTF_8));
    }

    public void sendText(String text) {
        this.socket.sendText(text, true).join();
    }

    public void sendBytes(byte[] bytes) {
        this.socket.sendBinary(ByteBuffer.wrap(bytes), true).join();
    }

    /** Sends a frame, and returns its cid. */
    public String send(String type, Object payload) {
        String cid = "p" + ++this.cid;
        sendText(Json.tree(Map.of("type", type, "cid", cid, "payload", payload)).toString());
        return cid;
    }

    public void input(long seq, Object payload) {
        sendText(Json.tree(Map.of("type", "world.input", "seq", seq, "payload", payload))
                .toString());
    }

    public JsonNode request(String type, Object payload) {
        return reply(send(type, payload));
    }

    public JsonNode reply(String cid) {
        return awaitFrame(frame -> frame.path("cid").asString("").equals(cid));
    }

    public JsonNode awaitPayload(String type) {
        return awaitFrame(frame -> frame.path("type").asString("").equals(type)).path("payload");
    }

    public JsonNode awaitFrame(Predicate<JsonNode> matching) {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .pollInSameThread()
                .until(() -> this.received.stream().filter(matching).findFirst(), Optional::isPresent)
                .orElseThrow();
    }

    public List<JsonNode> received() {
        return List.copyOf(this.received);
    }

    public List<JsonNode> payloads(String type) {
        return this.received.stream()
                .filter(frame -> frame.path("type").asString("").equals(type))
                .map(frame -> frame.path("payload"))
                .toList();
    }

    /** Returns once the server has handled all that was sent, and all that it has written has arrived. */
    public void settle() {
        if (!this.closed.isDone()) {
            this.pong = new CompletableFuture<>();
            this.socket.sendPing(ByteBuffer.allocate(0));
            CompletableFuture.anyOf(this.pong, this.closed)
                    .orTimeout(10, TimeUnit.SECONDS)
                    .join();
        }
    }

    /** Returns the close code, which is 1006 when no close frame came. */
    public int awaitClose() {
        return this.closed.orTimeout(10, TimeUnit.SECONDS).join();
    }

    /** Folds the text ticks into one table for each zone, as a client must, and returns the entities of all. */
    public Map<String, JsonNode> view() {
        Map<JsonNode, Map<String, ObjectNode>> zones = new HashMap<>();
        for (JsonNode tick : payloads("world.tick")) {
            if (tick.path("kf").asBoolean(false)) {
                zones.remove(tick.path("zone"));
            }
            Map<String, ObjectNode> zone = zones.computeIfAbsent(tick.path("zone"), key -> new HashMap<>());
            for (JsonNode update : tick.path("updates")) {
                String id = update.path("id").asString();
                if (update.path("op").asString().equals("r")) {
                    zone.remove(id);
                } else {
                    zone.computeIfAbsent(id, key -> Json.object())
                            .setAll((ObjectNode) update)
                            .remove(List.of("id", "op"));
                }
            }
        }
        Map<String, JsonNode> view = new HashMap<>();
        zones.values().forEach(view::putAll);
        return view;
    }

    @Override
    public void close() {
        this.closed.complete(1006);
        this.socket.abort();
    }

    @Override
    public void onOpen(WebSocket socket) {
        socket.request(Long.MAX_VALUE);
    }

    @Override
    public CompletionStage<?> onText(WebSocket socket, CharSequence data, boolean last) {
        this.text.append(data);
        if (last) {
            JsonNode frame = json(this.text.toString());
            this.received.add(frame.isMissingNode() ? Json.object("text", this.text.toString()) : frame);
            this.text.setLength(0);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean last) {
        while (data.hasRemaining()) {
            this.bytes.write(data.get());
        }
        if (last) {
            this.received.add(Json.object("binary", Base64.getEncoder().encodeToString(this.bytes.toByteArray())));
            this.bytes.reset();
        }
        return null;
    }

    @Override
    public CompletionStage<?> onPong(WebSocket socket, ByteBuffer message) {
        this.pong.complete(true);
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
        this.received.add(Json.object("closed", Json.object("reason", reason).put("code", (long) code)));
        this.closed.complete(code);
        return null;
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
        this.closed.complete(1006);
    }
}
