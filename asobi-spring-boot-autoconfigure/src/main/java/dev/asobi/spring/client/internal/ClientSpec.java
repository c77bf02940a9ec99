package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.support.internal.ClientGroup;

/**
 * What makes one client differ from another on the same server.
 *
 * @param plan where it goes once it has connected
 * @param withSocket {@code false} for a client that makes only HTTP calls
 */
public record ClientSpec(
        String name, ClientGroup group, AsobiCredentialsProvider credentials, JoinPlan plan, boolean withSocket) {}
