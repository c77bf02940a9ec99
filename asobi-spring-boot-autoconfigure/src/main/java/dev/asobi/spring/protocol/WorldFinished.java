package dev.asobi.spring.protocol;

/** {@code world.finished}: the world ended, with the script's result. */
public record WorldFinished(String worldId, GameData result) {}
