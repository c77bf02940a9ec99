package dev.asobi.spring.http.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.support.internal.logging.BodyExcerpt;
import dev.asobi.spring.support.internal.logging.LogText;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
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
final class ErrorDecoder {

    static final String RETRY_AFTER = "retry_after";

    /** A refusal is read as a tree. One longer than this is not the server's, and only its status counts. */
    private static final int MAX_BODY_BYTES = 1024 * 1024;

    static final Pattern SECONDS = Pattern.compile("\\d{1,9}");

    private static final Pattern CODE = Pattern.compile("[a-z][\\w.-]*");

    private final AsobiJson json;

    private final List<String> proxySecrets;

    ErrorDecoder(AsobiJson json, List<String> proxySecrets) {
        this.json = json;
        this.proxySecrets = proxySecrets;
    }

    AsobiException of(HttpRequest request, ClientHttpResponse response) throws IOException {
        HttpStatusCode status = response.getStatusCode();
        byte[] text = response.getBody().readNBytes(MAX_BODY_BYTES);
        JsonNode body = parse(text);
        boolean rpc = "rpc.error".equals(body.path("type").stringValue(""));
        JsonNode error = (rpc ? body.path("payload") : body).path("error");
        String named =
                error.isString() ? error.stringValue() : error.path("code").stringValue("");
        // A proxy's JSON has prose here, as in "error": "Bad Gateway".
        boolean uncoded =
                named.isEmpty() || (error.isString() && !CODE.matcher(named).matches());
        String code = uncoded ? codeOf(status) : named;
        Map<String, @Nullable Object> details = details(error.path("details"));
        String delay = response.getHeaders().getFirst(HttpHeaders.RETRY_AFTER);
        if (!rpc && delay != null && SECONDS.matcher(delay).matches()) {
            details.putIfAbsent(RETRY_AFTER, Integer.valueOf(delay));
        }
        String serverMessage = error.path("message").stringValue("");
        if (code.equals("matchmaker.unknown_mode")
                || (code.equals("world.create_failed") && "not_found".equals(details.get("reason")))) {
            serverMessage = Refusals.NO_SUCH_MODE;
        } else if (code.equals("validation_failed") && !serverMessage.contains("`details")) {
            serverMessage += " See `details`.";
        }
        String explanation = Refusals.explain(serverMessage, details);
        if (details.get("reason") instanceof String reason && !explanation.contains(reason)) {
            explanation = " (" + LogText.of(reason) + ")" + explanation;
        }
        boolean foreign = uncoded && !isUncodedServerError(response, text, body);
        if (foreign) {
            explanation = ", not in Asobi's form, so perhaps by a gateway or proxy"
                    + BodyExcerpt.of(text, request.getHeaders(), secretsOf(request));
        }
        String message = "%s was refused with %d %s%s"
                .formatted(describe(request), status.value(), LogText.of(code), explanation);

        if (rpc) {
            return new AsobiRpcException(code, message, details, status);
        }
        return (foreign || request.getURI().getRawPath().contains("/api/v1/auth/"))
                ? new AccessRefusal(code, message, details, status, foreign)
                : new AsobiException(code, code, message, details, status, null);
    }

    /** The server gives no code for a bad token, a malformed body, an unknown method or route, or a crash. */
    private static boolean isUncodedServerError(ClientHttpResponse response, byte[] text, JsonNode body)
            throws IOException {
        return switch (response.getStatusCode().value()) {
            case 401 -> text.length == 0 && !response.getHeaders().containsHeader(HttpHeaders.WWW_AUTHENTICATE);
            case 400, 405 -> text.length == 0;
            case 404 -> body.path("message").isArray();
            case 500 -> text.length == 0 || body.isObject();
            default -> false;
        };
    }

    private List<String> secretsOf(HttpRequest request) {
        List<String> secrets = new ArrayList<>(this.proxySecrets);
        if (request.getAttributes().get(AsobiHttp.SECRETS) instanceof String[] sent) {
            secrets.addAll(List.of(sent));
        }
        return secrets;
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
