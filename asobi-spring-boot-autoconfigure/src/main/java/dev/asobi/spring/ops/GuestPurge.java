package dev.asobi.spring.ops;

/** The outcome of a purge, or of its preview: {@code matched} guests were inactive, and {@code remaining} still are. */
public record GuestPurge(int matched, int deleted, int skipped, int failed, int remaining, boolean dryRun) {}
