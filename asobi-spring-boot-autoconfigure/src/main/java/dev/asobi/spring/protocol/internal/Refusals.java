package dev.asobi.spring.protocol.internal;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.ServerError;
import dev.asobi.spring.support.internal.LogText;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns the socket's error frames into exceptions. */
public final class Refusals {

    private Refusals() {}

    public static boolean isRefusal(Frame frame) {
        return frame.type().equals("error") || frame.type().equals("rpc.error");
    }

    /** Returns the exception for an error frame, even one that makes no sense. */
    public static AsobiException of(String requestType, Frame frame) {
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
        String explanation = (error != null && error.message() != null) ? ": " + error.message() : "";
        String message = LogText.of("The server refused " + requestType + " (" + reason + ")" + explanation);
        return frame.type().equals("rpc.error")
                ? new AsobiRpcException(code, message, details, null)
                : new AsobiException(code, reason, message, details, null, null);
    }
}
