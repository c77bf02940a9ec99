package dev.asobi.spring.protocol;

/** A cell of a world's grid, by column and row. */
public record Zone(int x, int y) {}
