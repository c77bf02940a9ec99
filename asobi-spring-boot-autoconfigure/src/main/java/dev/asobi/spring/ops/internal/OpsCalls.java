package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.Bearer;
import dev.asobi.spring.http.internal.Bodies;
import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.protocol.AsobiException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.web.client.RestClient;

/** Sends operator requests with the secret, and reads their replies. */
final class OpsCalls {

    private final RestClient client;

    private final Bodies bodies;

    OpsCalls(AsobiHttp http, String secret) {
        this.bodies = http.bodies();
        this.client = http.authorized(new Secret(secret));
    }

    Bodies bodies() {
        return this.bodies;
    }

    @Nullable
    JsonReply send(HttpMethod method, OpsRoute route, @Nullable Object body) {
        RestClient.RequestBodySpec request =
                this.client.method(method).uri("/api/v1/ops" + route.template(), route.variables());
        try {
            return ((body != null) ? request.body(body) : request).retrieve().body(JsonReply.class);
        } catch (AsobiException ex) {
            throw ex.code().equals("forbidden") ? explained(ex, route) : ex;
        }
    }

    <T> T get(OpsRoute route, Class<T> type) {
        return this.bodies.read(send(HttpMethod.GET, route, null), "/data", type);
    }

    <T> T post(OpsRoute route, Map<String, Object> body, Class<T> type) {
        return this.bodies.read(send(HttpMethod.POST, route, body), "/data", type);
    }

    /** The server gives one answer to every refusal here, and names no cause. */
    private static AsobiException explained(AsobiException ex, OpsRoute route) {
        String causes = " Either asobi.ops.secret is not the server's ops secret, or the server has none"
                + (route.template().startsWith("/ext/")
                        ? ", or no installed extension declares this action with this method."
                        : ".");
        return new AsobiException(ex.code(), ex.reason(), ex.getMessage() + causes, ex.details(), ex.status(), null);
    }

    private static final class Secret implements Bearer {

        private final String secret;

        Secret(String secret) {
            this.secret = secret;
        }

        @Override
        public String token() {
            return this.secret;
        }

        @Override
        public String renew(String refused) {
            return this.secret;
        }
    }
}
