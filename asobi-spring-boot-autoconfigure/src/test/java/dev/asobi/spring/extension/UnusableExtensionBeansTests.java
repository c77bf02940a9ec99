package dev.asobi.spring.extension;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiExtensionScan;
import dev.asobi.spring.autoconfigure.AsobiExtensionsAutoConfiguration;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class UnusableExtensionBeansTests {

    @AutoClose
    private final EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().start();

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(AsobiAutoConfiguration.class, AsobiExtensionsAutoConfiguration.class))
            .withPropertyValues("asobi.url=" + this.server.url());

    @Test
    void aMethodThatCannotWorkFailsStartUpEvenIfNothingInjectsIt() {
        this.runner
                .withUserConfiguration(UsesCounter.class)
                .run((context) -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("Counter.count cannot call an extension"));
    }

    @Test
    void aSocketInterfaceNeedsTheSocket() {
        this.runner
                .withUserConfiguration(UsesSocket.class)
                .withPropertyValues(
                        "asobi.auth.token=" + this.server.newPlayer().accessToken(), "asobi.socket.enabled=false")
                .run((context) -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("OverSocket", "asobi.socket.enabled"));
    }

    @AsobiExtension("quests")
    interface Counter {

        int count();
    }

    @AsobiExtensionScan(types = Counter.class)
    static class UsesCounter {}

    @AsobiExtensionScan(types = AsobiExtensionsTests.OverSocket.class)
    record UsesSocket(AsobiExtensionsTests.OverSocket quests) {}
}
