package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.client.internal.placement.JoinPlan;
import org.jspecify.annotations.Nullable;

/** What sets one bot apart from the rest of its fleet. */
public record BotSpec(@Nullable String displayName, JoinPlan plan, BotConfig config) {}
