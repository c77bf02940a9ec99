package dev.asobi.spring.test;

import org.jspecify.annotations.Nullable;

/** Serves an RPC method. It may block: as on a real server, that holds back the caller's socket and no other. */
@FunctionalInterface
public interface RpcHandler {

    /**
     * Returns the result, which Jackson writes with snake_case property names; {@code null} gives an empty object. As
     * on a real server, a result that is not an object answers {@code internal}.
     *
     * @throws ExtensionRefusal to answer with the extension's own error
     * @throws Exception of any other kind, to answer {@code internal}
     */
    @Nullable
    Object handle(RpcCall call) throws Exception;
}
