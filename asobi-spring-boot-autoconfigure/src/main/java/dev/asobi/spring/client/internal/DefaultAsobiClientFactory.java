package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.internal.TokenOwners;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The one implementation of {@link AsobiClientFactory}. */
public final class DefaultAsobiClientFactory implements AsobiClientFactory {

    private final AtomicLong made = new AtomicLong();

    private final ServerRuntime runtime;

    private final JoinPlan nowhere;

    private final TokenOwners owners;

    public DefaultAsobiClientFactory(ServerRuntime runtime, TokenOwners owners, Duration resumeWait) {
        this.runtime = runtime;
        this.owners = owners;
        this.nowhere = JoinPlan.nowhere(resumeWait);
    }

    @Override
    public AsobiClient create(AsobiCredentials credentials) {
        return create(nextName(), () -> credentials, true);
    }

    @Override
    public AsobiClient create(String name, AsobiCredentialsProvider credentials) {
        return create(LogText.of(name), credentials, true);
    }

    @Override
    public AsobiClient createHttpOnly(AsobiCredentials credentials) {
        return create(nextName(), () -> credentials, false);
    }

    @Override
    public String identify(String accessToken) {
        return this.owners.identify(accessToken);
    }

    @Override
    public AsobiClient as(String accessToken) {
        return create(nextName(), this.owners.credentialsOf(accessToken), false);
    }

    private AsobiClient create(String name, AsobiCredentialsProvider credentials, boolean withSocket) {
        return this.runtime.create(
                new ClientSpec(name, this.runtime.group(ClientGroup.DEFAULT), credentials, this.nowhere, withSocket));
    }

    private String nextName() {
        return "client-" + this.made.incrementAndGet();
    }
}
