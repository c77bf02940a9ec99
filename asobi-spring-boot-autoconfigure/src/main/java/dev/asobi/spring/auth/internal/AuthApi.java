package dev.asobi.spring.auth.internal;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.asobi.spring.auth.AsobiCredentials.OAuth;
import dev.asobi.spring.auth.AsobiCredentials.Password;
import dev.asobi.spring.auth.AsobiGateTokenProvider;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.SignIn;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.protocol.AsobiException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;

/** The routes that issue and revoke tokens. Each method is one blocking call, with no pacing or retry. */
public record AuthApi(RestClient http, AsobiGateTokenProvider gate) {

    private static final String AUTH = "/api/v1/auth/";

    SignInReply login(Password credentials) {
        return signIn("login", null, fieldsOf(credentials));
    }

    SignInReply register(Password credentials) {
        Map<String, String> fields = new HashMap<>(fieldsOf(credentials));
        if (credentials.displayName() != null) {
            fields.put("display_name", credentials.displayName());
        }
        return signIn("register", null, gated(fields)).asCreated();
    }

    SignInReply guest(GuestDevice device) {
        return signIn("guest", null, gated(Map.of("device_id", device.id(), "device_secret", device.secret())));
    }

    SignInReply oauth(OAuth credentials) {
        return signIn("oauth", null, gated(fieldsOf(credentials)));
    }

    RefreshReply refresh(String refreshToken) {
        return read(post(AUTH + "refresh", null, Map.of("refresh_token", refreshToken)), RefreshReply.class);
    }

    SignInReply upgrade(String bearer, Password credentials) {
        return signIn("guest/upgrade", bearer, fieldsOf(credentials));
    }

    ResponseEntity<Void> link(String bearer, OAuth credentials) {
        return post(AUTH + "link", bearer, fieldsOf(credentials)).toBodilessEntity();
    }

    ResponseEntity<Void> unlink(String bearer, String provider) {
        return this.http
                .delete()
                .uri(AUTH + "unlink?provider={provider}", provider)
                .headers((headers) -> headers.setBearerAuth(bearer))
                .retrieve()
                .toBodilessEntity();
    }

    ResponseEntity<Void> logOut(String bearer, @Nullable String refreshToken) {
        return post(AUTH + "logout", bearer, (refreshToken != null) ? Map.of("refresh_token", refreshToken) : Map.of())
                .toBodilessEntity();
    }

    ResponseEntity<Void> erase(String bearer, @Nullable String password) {
        return post("/api/v1/players/me/erase", bearer, (password != null) ? Map.of("password", password) : Map.of())
                .toBodilessEntity();
    }

    private SignInReply signIn(String route, @Nullable String bearer, Map<String, String> fields) {
        return read(post(AUTH + route, bearer, fields), SignInReply.class);
    }

    private RestClient.ResponseSpec post(String path, @Nullable String bearer, Map<String, String> fields) {
        RestClient.RequestBodySpec request = this.http.post().uri(path).contentType(MediaType.APPLICATION_JSON);
        if (bearer != null) {
            request.headers((headers) -> headers.setBearerAuth(bearer));
        }
        return request.attribute(AsobiHttp.SECRETS, fields.values().toArray(String[]::new))
                .body(new Secrets(fields))
                .retrieve();
    }

    private Map<String, String> gated(Map<String, String> fields) {
        Map<String, String> gated = new HashMap<>(fields);
        try {
            String token = this.gate.token();
            if (token != null) {
                gated.put("client_gate_token", token);
            }
        } catch (RuntimeException ex) {
            throw AuthFailures.credentialsUnavailable("Cannot get a client gate token", ex);
        }
        return gated;
    }

    private static <T> T read(RestClient.ResponseSpec response, Class<T> type) {
        T body = response.body(type);
        if (body == null) {
            throw new AsobiException("payload_mismatch", "The server answered a sign-in with no body");
        }
        return body;
    }

    private static Map<String, String> fieldsOf(Password credentials) {
        return Map.of("username", credentials.username(), "password", credentials.password());
    }

    private static Map<String, String> fieldsOf(OAuth credentials) {
        return Map.of("provider", credentials.provider(), "token", credentials.token());
    }

    /** A request body that debug logging cannot show. */
    record Secrets(@JsonValue Map<String, String> fields) {

        @Override
        public String toString() {
            return "Secrets" + this.fields.keySet();
        }
    }

    record SignInReply(
            String playerId, String username, String accessToken, String refreshToken, boolean guest, boolean created) {

        SignInReply asCreated() {
            return new SignInReply(this.playerId, this.username, this.accessToken, this.refreshToken, this.guest, true);
        }

        SignIn signIn() {
            return new SignIn(this.playerId, this.username, this.guest, this.created);
        }

        @Override
        public String toString() {
            return signIn().toString();
        }
    }

    record RefreshReply(String accessToken, String refreshToken) {

        @Override
        public String toString() {
            return "RefreshReply[hidden]";
        }
    }
}
