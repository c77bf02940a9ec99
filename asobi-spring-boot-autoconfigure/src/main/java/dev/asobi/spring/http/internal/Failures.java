package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.support.internal.LogText;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpResponse;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Turns a refusal, in any of the shapes that the server or a proxy gives it, into an exception. */
final class Failures {

    static final String RETRY_AFTER = "retry_after";

    /** A refusal is read as a tree. One longer than this is not the server's, and only its status counts. */
    private static final int LONGEST = 1024 * 1024;

    static final Pattern SECONDS = Pattern.compile("\\d{1,9}");

    private final AsobiJson json;

    Failures(AsobiJson json) {
        this.json = json;
    }

    AsobiException of(HttpRequest request, ClientHttpResponse response) throws IOException {
        HttpStatusCode status = response.getStatusCode();
        JsonNode body = parse(response.getBody().readNBytes(LONGEST));
        boolean rpc = "rpc.error".equals(body.path("type").stringValue(""));
        JsonNode error = (rpc ? body.path("payload") : body).path("error");
        String named =
                error.isString() ? error.stringValue() : error.path("code").stringValue("");
        // A proxy's JSON has prose here, as in "error": "Bad Gateway".
        String code = (named.isEmpty() || (error.isString() && named.contains(" "))) ? codeOf(status) : named;
        Map<String, @Nullable Object> details = details(error.path("details"));
        String delay = response.getHeaders().getFirst(HttpHeaders.RETRY_AFTER);
        if (!rpc && delay != null && SECONDS.matcher(delay).matches()) {
            details.putIfAbsent(RETRY_AFTER, Integer.valueOf(delay));
        }
        String said = error.path("message").stringValue("");
        if (code.equals("matchmaker.unknown_mode")
                || (code.equals("world.create_failed") && "not_found".equals(details.get("reason")))) {
            said = Refusals.NO_SUCH_MODE;
        } else if (code.equals("validation_failed") && !said.contains("`details")) {
            said += " See `details`.";
        }
        String explanation = Refusals.explain(said, details);
        if (details.get("reason") instanceof String reason && !explanation.contains(reason)) {
            explanation = " (" + LogText.of(reason) + ")" + explanation;
        }
        String message = "%s was refused with %d %s%s"
                .formatted(describe(request), status.value(), LogText.of(code), explanation);

        return rpc
                ? new AsobiRpcException(code, message, details, status)
                : new AsobiException(code, code, message, details, status, null);
    }

    static String describe(HttpRequest request) {
        return request.getMethod() + " " + LogText.of(request.getURI().getRawPath());
    }

    private JsonNode parse(byte[] body) {
        try {
            return this.json.protocol().readTree(body);
        } catch (JacksonException ex) {
            return MissingNode.getInstance();
        }
    }

    private Map<String, @Nullable Object> details(JsonNode node) {
        Map<String, @Nullable Object> details = new LinkedHashMap<>();
        node.properties()
                .forEach((entry) ->
                        details.put(entry.getKey(), this.json.protocol().treeToValue(entry.getValue(), Object.class)));
        return details;
    }

    private static String codeOf(HttpStatusCode status) {
        return switch (status.value()) {
            case 401 -> "unauthenticated";
            case 403 -> "forbidden";
            case 413 -> "payload_too_large";
            case 429 -> "rate_limited";
            case 500 -> "internal";
            default -> "http_" + status.value();
        };
    }
}
