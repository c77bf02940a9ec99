package dev.asobi.spring.auth.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentials.OAuth;
import dev.asobi.spring.auth.AsobiCredentials.Password;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.internal.AuthApi.RefreshReply;
import dev.asobi.spring.auth.internal.AuthApi.SignInReply;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.test.HttpStub;
import dev.asobi.spring.test.ReceivedRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.HttpStatusCode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Replays what a real server said, checking the request sent and the value or exception. */
class AuthRecordingTests {

    /** Malformed requests, which the client has no way to send. */
    private static final Set<String> INEXPRESSIBLE = Set.of(
            "register: password missing",
            "no body, no content-type",
            "no body, JSON content-type",
            "malformed JSON",
            "JSON sent as text/plain",
            "chunked, no content-length",
            "h2c upgrade offer on a POST",
            "login with a charset parameter",
            "login: fields missing",
            "refresh: field missing",
            "logout with no token or body",
            "oauth: token missing",
            "link: fields missing",
            "link: no token",
            "unlink: provider in the body is ignored",
            "secret missing",
            "upgrade: fields missing");

    private static final Set<String> REFUSED_BEFORE_SENDING = Set.of(
            "register: empty strings",
            "secret of 31 bytes",
            "secret of 129 bytes",
            "secret in URL-safe base64",
            "secret without padding",
            "empty device id",
            "device id of 256 bytes");

    private static final Pattern FILLER = Pattern.compile("<x\\*(\\d+)>");

    private static final JsonMapper JSON = new JsonMapper();

    @AutoClose
    private static final AuthRig RIG = new AuthRig();

    private static final AuthApi API = new AuthApi(RIG.context().http().anonymous(), () -> null);

    static List<Named<JsonNode>> exchanges() throws IOException {
        List<Named<JsonNode>> exchanges = new ArrayList<>();
        for (String file : List.of("auth", "guest", "players")) {
            for (String line : Files.readAllLines(Path.of("../fixtures/recordings/http", file + ".jsonl"))) {
                JsonNode exchange = JSON.readTree(
                        FILLER.matcher(line).replaceAll((found) -> "x".repeat(Integer.parseInt(found.group(1)))));
                String path = exchange.at("/request/path").stringValue();
                String note = exchange.path("note").stringValue();
                if ((path.startsWith(AuthRig.AUTH) || path.endsWith("/erase")) && !INEXPRESSIBLE.contains(note)) {
                    exchanges.add(Named.of(file + ": " + note, exchange));
                }
            }
        }
        return exchanges;
    }

    @ParameterizedTest
    @MethodSource("exchanges")
    void replays(JsonNode exchange) {
        JsonNode request = exchange.path("request");
        JsonNode response = exchange.path("response");
        int status = response.path("status").intValue();
        RIG.server.reset();
        if (REFUSED_BEFORE_SENDING.contains(exchange.path("note").stringValue())) {
            assertThat(status).isIn(400, 422);
            assertThatIllegalArgumentException().isThrownBy(() -> call(request));
            assertThat(RIG.calls()).isEmpty();
            return;
        }
        HttpStub stub = RIG.server.stub((any) -> true).status(status);
        (response.path("body").isNull() ? stub : stub.body(response.path("body").toString())).once();
        if (status == 200) {
            assertThat(call(request)).isEqualTo(expected(request, response.path("body")));
        } else {
            AsobiException failure = AuthRig.failureOf(() -> call(request));
            assertThat(failure.status()).isEqualTo(HttpStatusCode.valueOf(status));
            assertThat(failure.code()).isEqualTo(response.at("/body/error/code").stringValue("unauthenticated"));
            assertThat(JSON.<JsonNode>valueToTree(failure.details()).properties())
                    .isEqualTo(response.at("/body/error/details").properties());
        }
        // The server refuses an oversized body itself, before it reads or records it.
        if (status != 413) {
            assertThat(RIG.server.traffic().requests()).singleElement().satisfies((sent) -> assertSent(sent, request));
        }
    }

    private static void assertSent(ReceivedRequest sent, JsonNode request) {
        String query = sent.query().entrySet().stream()
                .map((entry) -> "?" + entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining());
        assertThat(sent.method()).isEqualTo(text(request, "method"));
        assertThat(sent.path() + query).isEqualTo(text(request, "path"));
        assertThat(sent.headers().get("authorization"))
                .isEqualTo(request.has("token") ? "Bearer " + text(request, "token") : null);
        if (request.path("body").isNull()) {
            assertThat(sent.body()).isEmpty();
        } else {
            assertThat(sent.json()).isEqualTo(request.path("body"));
            assertThat(sent.headers().get("content-type")).isEqualTo("application/json");
        }
    }

    private static @Nullable Object call(JsonNode request) {
        JsonNode body = request.path("body");
        String path = text(request, "path");
        String bearer = request.path("token").stringValue("");
        switch (path.replaceAll(".*/|\\?.*", "")) {
            case "register" -> {
                return API.register(
                        password(body).orRegister(body.path("display_name").stringValue(null)));
            }
            case "login" -> {
                return API.login(password(body));
            }
            case "refresh" -> {
                return API.refresh(text(body, "refresh_token"));
            }
            case "oauth" -> {
                return API.oauth(oauth(body));
            }
            case "guest" -> {
                return API.guest(new GuestDevice(text(body, "device_id"), text(body, "device_secret")));
            }
            case "upgrade" -> {
                return API.upgrade(bearer, password(body));
            }
            case "link" -> API.link(bearer, oauth(body));
            case "unlink" -> API.unlink(bearer, path.substring(path.indexOf('=') + 1));
            case "logout" -> API.logOut(bearer, text(body, "refresh_token"));
            case "erase" -> API.erase(bearer, body.path("password").stringValue(null));
            default -> throw new AssertionError("No method calls " + path);
        }
        return null;
    }

    private static @Nullable Object expected(JsonNode request, JsonNode reply) {
        if (!reply.has("access_token")) {
            return null;
        }
        if (!reply.has("player_id")) {
            return new RefreshReply(text(reply, "access_token"), text(reply, "refresh_token"));
        }
        boolean created = reply.has("created") || text(request, "path").endsWith("/register");
        return new SignInReply(
                text(reply, "player_id"),
                text(reply, "username"),
                text(reply, "access_token"),
                text(reply, "refresh_token"),
                reply.has("guest"),
                created);
    }

    private static Password password(JsonNode body) {
        return AsobiCredentials.password(text(body, "username"), text(body, "password"));
    }

    private static OAuth oauth(JsonNode body) {
        return new OAuth(text(body, "provider"), text(body, "token"));
    }

    private static String text(JsonNode json, String field) {
        return json.required(field).stringValue();
    }
}
