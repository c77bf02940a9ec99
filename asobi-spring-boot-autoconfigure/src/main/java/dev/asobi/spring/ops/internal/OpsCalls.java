package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.http.internal.AsobiHttp;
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

    private final OpsAccess access;

    OpsCalls(AsobiHttp http, OpsAccess access) {
        this.access = access;
        this.bodies = http.bodies();
        this.client = http.authorized(access);
    }

    Bodies bodies() {
        return this.bodies;
    }

    @Nullable
    JsonReply send(HttpMethod method, OpsRoute route, @Nullable Object body) {
        RestClient.RequestBodySpec request = this.client
                .method(method)
                .uri("/api/v1/ops" + route.template(), route.variables())
                .headers(this.access::nameOperator);
        try {
            return ((body != null) ? request.body(body) : request).retrieve().body(JsonReply.class);
        } catch (AsobiException ex) {
            throw (ex.code().equals("forbidden") && !AccessRefusal.isForeign(ex)) ? explained(ex, route) : ex;
        }
    }

    <T> T get(OpsRoute route, Class<T> type) {
        return this.bodies.read(send(HttpMethod.GET, route, null), "/data", type);
    }

    <T> T post(OpsRoute route, Map<String, Object> body, Class<T> type) {
        return this.bodies.read(send(HttpMethod.POST, route, body), "/data", type);
    }

    /** The server gives one answer to every refusal here, and names no cause. */
    private AsobiException explained(AsobiException ex, OpsRoute route) {
        String causes = " " + this.access.advice()
                + (route.template().startsWith("/ext/")
                        ? ", or no installed extension declares this action with this method."
                        : ".");
        return new AccessRefusal(ex.code(), ex.getMessage() + causes, ex.details(), ex.status(), false);
    }
}
