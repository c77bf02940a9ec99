package dev.asobi.spring.ops.internal;

import dev.asobi.spring.http.internal.AccessRefusal;
import dev.asobi.spring.http.internal.Bodies;
import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.protocol.AsobiException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.web.client.RestClient;

/**
 * A request to an operator route. Its arguments are kept apart from its template, with which meters are tagged.
 *
 * @param template the path below {@code /api/v1/ops}, and any query
 * @param variables the values of the template's variables
 */
record OpsRequest(RestClient client, Bodies bodies, OpsAccess access, String template, Map<String, String> variables) {

    OpsRequest path(String path, Map<String, String> variables) {
        return new OpsRequest(this.client, this.bodies, this.access, path, variables);
    }

    /** Adds a query. Its names are variables too, since an extension's come from the caller's data. */
    OpsRequest query(Map<String, String> query) {
        Map<String, String> variables = new HashMap<>(this.variables);
        StringJoiner pairs = new StringJoiner("&", "?", "").setEmptyValue("");
        query.forEach((name, value) -> {
            int index = variables.size();
            variables.put("name" + index, name);
            variables.put("value" + index, value);
            pairs.add("{name" + index + "}={value" + index + "}");
        });
        return path(this.template + pairs, variables);
    }

    <T> T get(Class<T> type) {
        return this.bodies.read(send(HttpMethod.GET, null), "/data", type);
    }

    <T> T post(Map<String, Object> body, Class<T> type) {
        return this.bodies.read(send(HttpMethod.POST, body), "/data", type);
    }

    @Nullable
    JsonReply send(HttpMethod method, @Nullable Object body) {
        return this.access.<@Nullable JsonReply>call(() -> sendOnce(method, body));
    }

    private @Nullable JsonReply sendOnce(HttpMethod method, @Nullable Object body) {
        RestClient.RequestBodySpec request = this.client
                .method(method)
                .uri("/api/v1/ops" + this.template, this.variables)
                .headers(this.access::nameOperator);
        try {
            return ((body != null) ? request.body(body) : request).retrieve().body(JsonReply.class);
        } catch (AsobiException ex) {
            throw OpsAccess.isRefusal(ex) ? withLikelyCauses(ex) : ex;
        }
    }

    /** Leaves out the access, since an application's token provider may print its secret. */
    @Override
    public String toString() {
        return this.template;
    }

    /** The server answers {@code forbidden} to every operator request that it refuses, and names no cause. */
    private AsobiException withLikelyCauses(AsobiException ex) {
        String causes = " " + this.access.advice()
                + (this.template.startsWith("/ext/")
                        ? ", or no installed extension declares this action with this method."
                        : ".");
        return new AccessRefusal(ex.code(), ex.getMessage() + causes, ex.details(), ex.status(), false);
    }
}
