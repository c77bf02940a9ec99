package dev.asobi.spring.protocol;

import java.util.List;

/** {@code world.list}: the listed worlds. */
public record WorldList(List<WorldInfo> worlds) {}
