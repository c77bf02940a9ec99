package dev.asobi.spring.client.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.mockingDetails;

import dev.asobi.spring.client.Clients;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OwnershipTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    /** A stopping process asks once for each bot that comes out of a match. */
    @Test
    void theBotsAreNotAllVisitedForEachRequestToHandOver() {
        Ownerships ownerships = new Ownerships(
                this.clients.start(List.of()).getBean(ServerRuntime.class).environment());
        ownerships.enable("shop", Duration.ZERO);
        Ownership ownership = ownerships.start("npcs/0/1", Ownership.Group.NONE);
        Ownership.Role bot = mock();
        ownership.add(mock(), 0, () -> false);
        ownership.add(bot, 1, () -> true);
        this.clients.server().advance(Duration.ofSeconds(20));
        clearInvocations(bot);

        for (int i = 0; i < 100; i++) {
            CompletableFuture<Void> handedOver = ownerships.handOver();
            this.clients.server().advance(Duration.ofMillis(1));
            assertThat(handedOver).isDone();
        }

        assertThat(mockingDetails(bot).getInvocations()).hasSizeBetween(1, 10);
    }
}
