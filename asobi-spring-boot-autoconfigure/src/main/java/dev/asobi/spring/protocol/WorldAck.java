package dev.asobi.spring.protocol;

/** {@code world.ack}: by this tick the server had consumed every input up to this stamp, rejected ones included. */
public record WorldAck(long tick, long seq) {}
