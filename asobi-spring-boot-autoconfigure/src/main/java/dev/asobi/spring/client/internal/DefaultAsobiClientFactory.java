package dev.asobi.spring.client.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.internal.placement.JoinPlan;
import dev.asobi.spring.support.internal.ClientGroup;
import dev.asobi.spring.support.internal.logging.LogText;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** The one implementation of {@link AsobiClientFactory}. */
public final class DefaultAsobiClientFactory implements AsobiClientFactory {

    private final AtomicLong count = new AtomicLong();

    private final ServerRuntime runtime;

    private final JoinPlan emptyPlan;

    public DefaultAsobiClientFactory(ServerRuntime runtime, Duration resumeWait) {
        this.runtime = runtime;
        this.emptyPlan = JoinPlan.nowhere(resumeWait);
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
        return this.runtime.auth().owners().identify(accessToken);
    }

    @Override
    public AsobiClient as(String accessToken) {
        return create(nextName(), this.runtime.auth().owners().credentialsOf(accessToken), false);
    }

    private AsobiClient create(String name, AsobiCredentialsProvider credentials, boolean withSocket) {
        return new DefaultAsobiClient(
                new ClientSpec(name, this.runtime.group(ClientGroup.DEFAULT), credentials, this.emptyPlan, withSocket),
                this.runtime);
    }

    private String nextName() {
        return "client-" + this.count.incrementAndGet();
    }
}
