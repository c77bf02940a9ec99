package dev.asobi.spring.ops;

import org.jspecify.annotations.Nullable;

/** The load of one node. Memory is in bytes, and processes are the Erlang VM's. */
public record ServerStats(
        String node,
        @Nullable Integer onlinePlayers,
        long uptimeMs,
        int processCount,
        int processLimit,
        int runQueue,
        int schedulerCount,
        long memoryTotal,
        long memoryProcesses,
        long memoryBinary,
        long memoryEts) {}
