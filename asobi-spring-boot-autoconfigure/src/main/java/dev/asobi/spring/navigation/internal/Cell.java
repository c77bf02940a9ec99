package dev.asobi.spring.navigation.internal;

/** A column and a row. */
record Cell(int column, int row) {}
