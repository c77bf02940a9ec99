package dev.asobi.spring.ops.internal;

/** Where a page lies in its list, as the server says it. */
public record OpsWindow(int limit, long offset, long total) {}
