package dev.asobi.spring.protocol;

/** {@code rpc.ok}: what an extension answered. */
public record RpcResult(GameData result) {}
