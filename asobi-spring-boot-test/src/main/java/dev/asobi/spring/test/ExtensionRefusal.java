package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Refusal;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Thrown by an {@link RpcHandler} or an {@link OpsHandler} to answer with an error of the extension's own. */
@SuppressWarnings("serial")
public final class ExtensionRefusal extends RuntimeException {

    private final int status;

    private final String code;

    private final transient JsonNode details;

    /** Creates a refusal with no details. The status shows only when the call came over HTTP. */
    public ExtensionRefusal(int status, String code, String message) {
        this(status, code, message, Map.of());
    }

    /** Creates a refusal with details. The status shows only when the call came over HTTP. */
    public ExtensionRefusal(int status, String code, String message, Map<String, ?> details) {
        super(message);
        Arguments.require(status >= 400 && status <= 599, "status must be from 400 to 599, but is " + status);
        this.status = status;
        this.code = code;
        this.details = Json.tree(details);
    }

    Refusal toRefusal() {
        return new Refusal(this.status, this.code, this.code, String.valueOf(getMessage()), this.details);
    }

    /** Runs a handler, and turns its refusal into the server's. */
    static @Nullable Object translating(Callable<@Nullable Object> handler) throws Exception {
        try {
            return handler.call();
        } catch (ExtensionRefusal refusal) {
            throw refusal.toRefusal();
        }
    }
}
