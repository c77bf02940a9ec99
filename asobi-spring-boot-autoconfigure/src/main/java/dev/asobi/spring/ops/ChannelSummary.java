package dev.asobi.spring.ops;

/** A running chat channel, and how many are on it. */
public record ChannelSummary(String channelId, int members) {}
