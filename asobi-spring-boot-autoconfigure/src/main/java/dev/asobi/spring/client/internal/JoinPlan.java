package dev.asobi.spring.client.internal;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where configuration wants a client.
 *
 * @param resumeWait how long a new socket listens for a resumed world before it joins
 */
public record JoinPlan(@Nullable Entry entry, List<String> channels, Duration resumeWait) {}
