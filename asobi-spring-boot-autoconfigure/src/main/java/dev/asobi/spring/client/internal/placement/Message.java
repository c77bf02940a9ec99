package dev.asobi.spring.client.internal.placement;

import java.util.Map;

/** A frame to send, not yet written. */
public record Message(String type, Map<String, ?> payload) {}
