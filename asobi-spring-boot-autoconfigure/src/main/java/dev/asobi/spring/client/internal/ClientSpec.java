package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.support.internal.ClientGroup;

/** What makes one client differ from another. */
public record ClientSpec(
        String name, ClientGroup group, AsobiCredentialsProvider credentials, JoinPlan plan, boolean withSocket) {}
