package dev.asobi.spring.protocol;

/** {@code chat.joined} and {@code chat.left}. */
public record ChatChannel(String channelId) {}
