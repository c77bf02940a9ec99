package dev.asobi.spring.ops;

/** The tickets that wait for one mode. */
public record ModeQueue(String mode, int waiting, long averageWaitMs, long oldestWaitMs) {}
