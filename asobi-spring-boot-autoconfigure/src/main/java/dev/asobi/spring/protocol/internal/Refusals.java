package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.ServerError;
import dev.asobi.spring.support.internal.logging.LogText;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Turns the socket's error frames into exceptions. */
public final class Refusals {

    public static final String NO_SUCH_MODE = "The server has no such mode";

    /** The requests whose {@code not_found} can only be about the mode. */
    private static final Set<String> BY_MODE = Set.of("world.create", "world.find_or_create", "match.find_or_create");

    private static final Pattern SEE_DETAILS = Pattern.compile("\\.? See `details(?:\\.(\\w+))?`\\.?");

    private Refusals() {}

    public static boolean isRefusal(Frame frame) {
        return frame.type().equals("error") || frame.type().equals("rpc.error");
    }

    /** Returns the exception for the error frame that answers a request. */
    public static AsobiException of(OutgoingFrame request, Frame frame) {
        return of(request.type(), request, frame);
    }

    /** Returns the exception for an error frame, even one that makes no sense. */
    public static AsobiException of(String requestType, Frame frame) {
        return of(requestType, null, frame);
    }

    private static AsobiException of(String requestType, @Nullable OutgoingFrame request, Frame frame) {
        ServerError refusal;
        try {
            refusal = frame.payload().as(ServerError.class);
        } catch (AsobiException ex) {
            return new AsobiException("unknown", "The server refused " + requestType + " with an unreadable error", ex);
        }
        ServerError.Detail error = refusal.error();
        String code = (error != null) ? error.code() : Objects.requireNonNullElse(refusal.reason(), "unknown");
        String reason = Objects.requireNonNullElse(refusal.reason(), code);
        Map<String, @Nullable Object> details = (error != null) ? error.details() : Map.of();
        String serverMessage = (error != null) ? Objects.requireNonNullElse(error.message(), "") : "";
        if (reason.equals("unknown_mode") || (reason.equals("not_found") && BY_MODE.contains(requestType))) {
            serverMessage = NO_SUCH_MODE + ((request != null) ? modeOf(request, frame.payload().json) : "");
        } else if (code.equals("ws.request_failed") && refusal.reason() != null) {
            // All that the server says here is to see the reason.
            serverMessage = "";
        } else if (details.containsKey("refused_reason") && !serverMessage.contains("`details")) {
            serverMessage += " See `details.refused_reason`.";
        }
        String message = "The server refused %s (%s)%s"
                .formatted(LogText.of(requestType), LogText.of(reason), explain(serverMessage, details));
        return frame.type().equals("rpc.error")
                ? new AsobiRpcException(code, message, details, null)
                : new AsobiException(code, reason, message, details, null, null);
    }

    private static String modeOf(OutgoingFrame request, AsobiJson json) {
        JsonNode mode = json.protocol().readTree(request.payload()).path("mode");
        return mode.isString() ? ": '" + mode.stringValue() + "'" : "";
    }

    /**
     * Returns the end of a refusal's message, on the socket or over HTTP: what the server said, with the detail itself
     * where it says to see one.
     */
    public static String explain(String serverMessage, Map<String, @Nullable Object> details) {
        Matcher pointer = SEE_DETAILS.matcher(serverMessage);
        String explanation = pointer.replaceAll((see) -> {
            Object detail = (see.group(1) != null) ? details.get(see.group(1)) : details;
            return (detail == null || details.isEmpty()) ? "" : Matcher.quoteReplacement(": " + detail);
        });
        return explanation.isEmpty() ? "" : ": " + LogText.of(explanation);
    }
}
