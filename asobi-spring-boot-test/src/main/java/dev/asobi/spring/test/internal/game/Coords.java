package dev.asobi.spring.test.internal.game;

/** A zone's place in its {@link Grid}. */
public record Coords(int x, int y) {}
