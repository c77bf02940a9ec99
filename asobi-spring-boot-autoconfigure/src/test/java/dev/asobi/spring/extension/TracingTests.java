package dev.asobi.spring.extension;

import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.test.RpcCall;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** In virtual time no reply can come before its continuation is attached, which would run it in the caller. */
class TracingTests {

    @RegisterExtension
    final Clients clients = Clients.inVirtualTime();

    @ParameterizedTest
    @ValueSource(classes = {OverHttp.class, OverSocket.class})
    void aCallAndItsContinuationsStayInTheCallersTraceAndLeaveNoneBehind(Class<? extends Quests> type) {
        AsobiClient client = this.clients.ready();
        this.clients.server().rpc("quests.ping", RpcCall::params);
        ObservationRegistry registry = this.clients.contextOf(client).getBean(ObservationRegistry.class);
        List<Optional<Object>> parents = parentsOfWhatStarts(registry);
        Supplier<Optional<Object>> current = () -> Optional.ofNullable(registry.getCurrentObservation());
        Quests quests = AsobiExtensions.bind(type, client);

        Observation request = Observation.start("request", registry);
        parents.clear();
        CompletableFuture<Void> traced = request.scoped(quests::ping);
        CompletableFuture<Optional<Object>> direct = traced.thenApply((none) -> current.get());
        CompletableFuture<Optional<Object>> onLane = traced.thenApplyAsync((none) -> current.get(), client.lane());
        assertThat(result(direct)).containsSame(request);
        assertThat(result(onLane)).containsSame(request);
        assertThat(parents).containsExactly(Optional.of(request));

        Optional<Object> afterwards = result(quests.ping().thenApplyAsync((none) -> current.get(), client.lane()));
        assertThat(afterwards).isEmpty();
    }

    private static List<Optional<Object>> parentsOfWhatStarts(ObservationRegistry registry) {
        List<Optional<Object>> parents = new CopyOnWriteArrayList<>();
        registry.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public void onStart(Observation.Context context) {
                parents.add(Optional.ofNullable(context.getParentObservation()));
            }

            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }
        });
        return parents;
    }

    interface Quests {

        CompletableFuture<Void> ping();
    }

    @AsobiExtension("quests")
    interface OverHttp extends Quests {}

    @AsobiExtension(value = "quests", transport = AsobiExtension.Transport.SOCKET)
    interface OverSocket extends Quests {}
}
