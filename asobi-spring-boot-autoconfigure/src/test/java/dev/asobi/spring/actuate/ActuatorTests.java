package dev.asobi.spring.actuate;

import static dev.asobi.spring.client.Clients.failure;
import static dev.asobi.spring.client.Clients.result;
import static dev.asobi.spring.client.Clients.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.actuate.internal.AsobiEndpoint;
import dev.asobi.spring.actuate.internal.AsobiMeter;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ActuatorTests {

    private static final String[] FLEET = {
        "asobi.fleets.wolves.size=4", "asobi.fleets.wolves.secret=pack-secret", "asobi.fleets.wolves.join.world=meadow"
    };

    @RegisterExtension
    final Clients clients =
            new Clients((builder) -> builder.addressLimits(false).opsSecret("embedded-ops-secret"));

    private final EmbeddedAsobiServer server = this.clients.server();

    private static Health health(ConfigurableApplicationContext context) {
        return context.getBean("asobiHealthIndicator", HealthIndicator.class).health();
    }

    @Test
    void healthAndGaugesFollowAcksThatStop() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow", "asobi.health.max-ack-lag=1s");
        ConfigurableApplicationContext context = this.clients.contextOf(client);
        MeterRegistry meters = this.clients.meters(client);
        step(client, Map.of("dx", 1));
        assertThat(health(context).getStatus()).isEqualTo(Status.UP);
        assertThat(meters.get("asobi.ack.lag").tag("client", "default").timer().count())
                .isEqualTo(1);
        assertThat(meters.get("asobi.connections")
                        .tag("state", "connected")
                        .gauge()
                        .value())
                .isEqualTo(1);
        this.server.faults().goSilent(client.playerId());
        client.world().input(Map.of("dx", 1));
        await().until(() -> health(context).getStatus().equals(Status.DOWN));
        assertThat(health(context).getDetails().toString()).contains("unacknowledged");
        assertThat(meters.get("asobi.ack.oldest").timeGauge().value(TimeUnit.SECONDS))
                .isGreaterThan(1);
        assertThat(meters.get("asobi.ack.pending").gauge().value()).isEqualTo(1);
        assertThat(meters.get("asobi.ready").gauge().value()).isZero();
        this.server.faults().resume();
        await().until(() -> health(context).getStatus().equals(Status.UP));
    }

    @Test
    void aFleetIsUpWhileEnoughOfItIsReady() {
        ConfigurableApplicationContext context =
                this.clients.start(List.of(), StringUtils.addStringToArray(FLEET, "asobi.health.min-ready=0.75"));
        AsobiFleet fleet = context.getBean(AsobiFleet.class);
        fleet.awaitReady(Duration.ofSeconds(30));
        fleet.bots().get(0).disconnect();
        assertThat(health(context).getStatus()).isEqualTo(Status.UP);
        fleet.bots().get(1).disconnect();
        assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);
        assertThat(health(context).getDetails().toString()).contains("ready=2", "wolves-0=closed", "wolves-1=closed");
        MeterRegistry meters = context.getBean(MeterRegistry.class);
        assertThat(meters.get("asobi.ready").tag("client", "wolves").gauge().value())
                .isEqualTo(2);
        assertThat(meters.getMeters())
                .extracting((meter) -> meter.getId().getTag("client"))
                .containsOnly("wolves", null);
        fleet.resize(0);
        assertThat(health(context).getStatus()).isEqualTo(Status.UP);
    }

    @ParameterizedTest
    @ValueSource(strings = {"asobi.ops.secret=embedded-ops-secret", "asobi.auth.token=abc"})
    void aServiceWithNoSocketAsksTheServer(String way) {
        ConfigurableApplicationContext context = this.clients.start(List.of(), way, "asobi.socket.enabled=false");
        await().until(() -> health(context).getStatus().equals(Status.UP));
        this.server.stub("GET", "/ready").status(503).always();
        await().until(() -> health(context).getStatus().equals(Status.DOWN));
        assertThat(this.server.traffic().requests("GET", "/ws")).isEmpty();
    }

    @Test
    void requestsAreObservedAndNamesFromTheGameAreCapped() {
        AsobiClient client = this.clients.ready();
        MeterRegistry meters = this.clients.meters(client);
        failure(client.world().join("nowhere"));
        IntStream.range(0, 300).forEach((i) -> this.server.push(client.playerId(), "world.event" + i, Map.of()));
        result(client.world().list());
        await().ignoreExceptions()
                .until(() -> meters.get("asobi.request")
                                        .tags("type", "world.join", "outcome", "refused")
                                        .timer()
                                        .count()
                                == 1
                        && meters.get("asobi.request")
                                        .tags("client", "default", "type", "world.list", "outcome", "success")
                                        .timer()
                                        .count()
                                == 1);
        assertThat(this.clients.count(client, "asobi.frames", "type", "other")).isEqualTo(200);
        assertThat(this.clients.count(client, "asobi.frames", "direction", "in", "type", "world.list"))
                .isEqualTo(1);
    }

    @Test
    void everyMeterIsTheOneDeclared() {
        AsobiClient client = this.clients.ready(
                List.of(Observed.class),
                "asobi.join.world=meadow",
                "asobi.ops.secret=embedded-ops-secret",
                "asobi.fleets.extras.size=0",
                "asobi.fleets.extras.secret=extras-secret",
                "asobi.fleets.extras.populate.world=meadow");
        Clients.heard(client, "world.ack", WorldAck.class);
        step(client, Map.of("dx", 1));
        MeterRegistry meters = this.clients.meters(client);
        await().ignoreExceptions()
                .untilAsserted(() -> assertThat(AsobiMeter.values())
                        .allSatisfy((meter) -> assertThat(
                                        meters.get(meter.id()).meter().getId().getTags())
                                .extracting((tag) -> tag.getKey())
                                .filteredOn((key) -> !key.equals("client") && !key.equals("error"))
                                .containsExactlyInAnyOrderElementsOf(meter.tagKeys())));
        assertThat(meters.getMeters())
                .extracting((meter) -> meter.getId().getName().replace(".active", ""))
                .filteredOn((name) -> name.startsWith("asobi."))
                .isSubsetOf(Stream.of(AsobiMeter.values()).map(AsobiMeter::id).toList());
    }

    @Test
    void theEndpointListsBotsAndResizes() {
        ConfigurableApplicationContext context = this.clients.start(
                List.of(), StringUtils.addStringToArray(FLEET, "management.endpoints.web.exposure.include=asobi"));
        context.getBean(AsobiFleet.class).awaitReady(Duration.ofSeconds(30));
        AsobiEndpoint endpoint = context.getBean(AsobiEndpoint.class);
        JsonNode overview = new JsonMapper().valueToTree(endpoint.overview(null, null, null));
        assertThat(overview.at("/fleets/wolves/bots/3/name").asString()).isEqualTo("wolves-3");
        assertThat(overview.at("/fleets/wolves/bots/3/place/mode").asString()).isEqualTo("meadow");
        assertThat(overview.toString()).doesNotContain("pack-secret");
        assertThat(endpoint.resize("wolves", 2, null)).containsEntry("running", 2);
        assertThat((List<?>) endpoint.fleet("wolves", 1, null).get("bots")).hasSize(1);
        assertThat(endpoint.fleet("sheep", null, null)).isNull();
        assertThatThrownBy(() -> endpoint.resize("sheep", 2, null)).hasMessageContaining("no fleet 'sheep'");
    }

    @Test
    void secretsAreHiddenFromEndpointsThatShowValues() {
        SanitizingFunction sanitizer = this.clients.start(List.of()).getBean(SanitizingFunction.class);
        Predicate<String> hidden = (key) -> !"value"
                .equals(sanitizer.apply(new SanitizableData(null, key, "value")).getValue());
        assertThat(List.of(
                        "asobi.auth.password",
                        "ASOBI_OPS_SECRET",
                        "asobi.fleets.wolves.secret",
                        "asobi.auth.guest.deviceSecret",
                        "asobi.auth.oauth.token"))
                .allMatch(hidden);
        assertThat(List.of("asobi.url", "asobi.token-lifetime", "other.password"))
                .noneMatch(hidden);
    }

    static class Observed {

        @AsobiListener(value = "world.ack", observed = true)
        void acknowledged() {}
    }
}
