package dev.asobi.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.actuate.internal.AsobiEndpoint;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiRoutine;
import dev.asobi.spring.routine.Locomotion;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.util.StringUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BotEndpointTests {

    private static final String[] GUARDS = {
        "management.endpoints.web.exposure.include=asobi",
        "asobi.fleets.guards.size=3",
        "asobi.fleets.guards.secret=watch-secret"
    };

    private static final String MEADOW = "asobi.fleets.guards.join.world=meadow";

    @AutoClose
    private final Clients clients = Clients.inVirtualTime();

    @AutoClose
    private final Clients inRealTime = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    private ConfigurableApplicationContext context;

    private AsobiEndpoint endpoint;

    private void start(List<Class<?>> beans, String... properties) {
        this.context = this.clients.start(beans, StringUtils.concatenateStringArrays(GUARDS, properties));
        this.endpoint = this.context.getBean(AsobiEndpoint.class);
        this.server.advance(Duration.ofSeconds(5));
    }

    private AsobiClient guard(int index) {
        return this.context.getBean(AsobiFleets.class).get("guards").bot(index).orElseThrow();
    }

    private static JsonNode json(Object report) {
        return JsonMapper.shared().valueToTree(report);
    }

    @Test
    void aBotThatCannotWalkIsNotSent() {
        start(List.of(), MEADOW);
        assertThat(json(this.endpoint.bot("guards", 0, null, null, null, null))
                        .path("canWalk")
                        .asBoolean(true))
                .isFalse();
        assertNotSent(0, "walk", 1, "guards-0 cannot be sent: it has no routine");
        assertNotSent(9, "walk", 1, "This process runs no such bot");
        assertNotSent(0, "fly", 1, "The only action on a bot is 'walk'");
        assertNotSent(0, "walk", Double.NaN, "Cannot move to (NaN, 0.0)");
    }

    @Test
    void aWalkFromTheInspectorEndsWithTheBotsTimeInPlay() {
        start(List.of(Guard.class, WrongFields.class), MEADOW);
        this.endpoint.walk("guards", 0, "walk", 900, 300, null);
        this.server.advance(Duration.ofSeconds(1));
        assertThat(json(this.endpoint.bot("guards", 0, null, null, null, null))
                        .at("/navigation/path/0/x")
                        .asInt())
                .isEqualTo(900);
        this.server.stop();
        this.server.advance(Duration.ofSeconds(1));
        assertThat(json(this.endpoint.bot("guards", 0, null, null, null, null)).path("routines"))
                .isEmpty();
        assertNotSent(0, "walk", 1, "guards-0 cannot be sent: it is not in play");
    }

    private void assertNotSent(int index, String action, double x, String reason) {
        assertThatThrownBy(() -> this.endpoint.walk("guards", index, action, x, 0, null))
                .isInstanceOf(InvalidEndpointRequestException.class)
                .hasMessage(reason);
    }

    @Test
    void aGuardThatCannotMoveShowsWhereItWaitsAndWhatItSends() {
        start(List.of(Guard.class, WrongFields.class), MEADOW, "asobi.recorder.frames=50");
        JsonNode bot = json(this.endpoint.bot("guards", 1, null, null, null, null));
        assertThat(bot.path("playerId").asString()).isEqualTo(guard(1).playerId());
        assertThat(bot.at("/place/mode").asString()).isEqualTo("meadow");
        assertThat(bot.at("/self/x").asDouble()).isEqualTo(300);
        assertThat(bot.at("/self/zone").toString()).isEqualTo("[1,1]");
        assertThat(bot.path("entities").findValuesAsString("client"))
                .containsExactlyInAnyOrder("guards-0", "guards-1", "guards-2");
        assertThat(bot.path("zones")).hasSize(9);
        assertThat(bot.at("/routines/0").toString()).contains("Guard.patrol", "moveTo", "BotEndpointTests.java:");
        assertThat(bot.at("/failures/0/message").asString()).contains("No progress from (300, 300) toward (400, 300)");
        assertThat(bot.path("frames"))
                .hasSize(50)
                .anyMatch((frame) -> frame.path("text").asString().contains("move_x"));

        long last = bot.at("/frames/49/number").asLong();
        assertThat(json(this.endpoint.bot("guards", 1, last - 2, null, null, null))
                        .path("frames"))
                .hasSize(2);
        assertThat(this.endpoint.bot("guards", 3, null, null, null, null)).isNull();
        assertThat(this.endpoint.bot("default", 0, null, null, null, null)).isNull();
    }

    @Test
    void troubleComesFirstAndCanBeSearchedFor() {
        start(List.of(Touchy.class), MEADOW);
        this.server.push(guard(1).playerId(), "world.poke", Map.of());
        this.server.push(guard(1).playerId(), "world.poke", Map.of());
        guard(2).disconnect();
        this.server.advance(Duration.ZERO);
        assertThat(names(null, true)).containsExactly("guards-2", "guards-1", "guards-0");
        assertThat(names(null, null)).containsExactly("guards-0", "guards-1", "guards-2");
        assertThat(names(" OUCH", true)).containsExactly("guards-1");
        assertThat(json(this.endpoint.bot("guards", 1, null, null, null, null)).path("failures"))
                .singleElement()
                .satisfies((failure) -> assertThat(failure.toString())
                        .contains("world.poke", "IllegalStateException: Ouch", "\"times\":2"));

        this.server.advance(Duration.ofMinutes(1));
        assertThat(names(null, true)).containsExactly("guards-2", "guards-0", "guards-1");
    }

    @Test
    void aLargeFleetIsListedByThePageWithItsTroubleOnTheFirst() {
        start(List.of(), "asobi.fleets.guards.size=230");
        guard(222).disconnect();
        assertThat(names(null, true)).hasSize(100).startsWith("guards-222", "guards-0");
        assertThat(names("guards-22", true)).hasSize(11);
        JsonNode last = json(this.endpoint.overview(null, true, 200)).at("/fleets/guards");
        assertThat(last.path("found").asInt()).isEqualTo(230);
        assertThat(last.path("bots").findValuesAsString("name"))
                .hasSize(30)
                .startsWith("guards-199")
                .endsWith("guards-229");
    }

    private List<String> names(String search, Boolean troubleFirst) {
        return json(this.endpoint.overview(search, troubleFirst, null))
                .at("/fleets/guards/bots")
                .findValuesAsString("name");
    }

    @Test
    void theAckLagIsTheMetersAndAnOutageIsNamed() {
        start(List.of(Guard.class, WrongFields.class), MEADOW);
        Timer meter = this.context
                .getBean(MeterRegistry.class)
                .get("asobi.ack.lag")
                .tag("client", "guards")
                .timer();
        JsonNode overview = json(this.endpoint.overview(null, null, null));
        assertThat(overview.at("/fleets/guards/ackLag/count").asLong())
                .isPositive()
                .isEqualTo(meter.count());
        assertThat(overview.at("/fleets/guards/ackLag/totalMs").asDouble())
                .isEqualTo(meter.totalTime(TimeUnit.MILLISECONDS));
        assertThat(overview.has("unreachable")).isFalse();

        this.server.stop();
        this.server.advance(Duration.ofSeconds(1));
        assertThat(json(this.endpoint.overview(null, null, null))
                        .path("unreachable")
                        .asString())
                .contains("refused");
    }

    @Test
    void theServicesOwnClientShowsItsMatchAndCanBeRecorded() {
        start(List.of(), StringUtils.concatenateStringArrays(Clients.newPlayer(), new String[] {
            "asobi.join.match=arena", "asobi.fleets.guards.join.match=arena"
        }));
        assertThatThrownBy(() -> this.endpoint.tape("default", 0, "tape", null))
                .hasMessageContaining("keeps no frames");
        assertThatThrownBy(() -> this.endpoint.record("default", 0, -1, null))
                .isInstanceOf(InvalidEndpointRequestException.class);
        this.endpoint.record("default", 0, 5, null);
        this.server.advance(Duration.ofSeconds(1));
        JsonNode own = json(this.endpoint.bot("default", 0, null, null, null, null));
        assertThat(own.at("/match/players").has(own.path("playerId").asString()))
                .isTrue();
        assertThat(own.at("/self/id")).isEqualTo(own.path("playerId"));
        assertThat(own.path("frames")).hasSize(5);
        assertThat(this.endpoint.tape("default", 0, "tape", null)).asString().contains("match.joined", "match.state");
        assertThat(json(this.endpoint.bot("guards", 0, null, null, null, null)).path("frames"))
                .isEmpty();
    }

    @Test
    void aFurtherServersBotsAreReachedByItsName() {
        // Virtual time runs one server.
        this.endpoint = this.inRealTime
                .start(
                        List.of(),
                        "management.endpoints.web.exposure.include=asobi",
                        "asobi.servers.eu.url=" + this.inRealTime.server().url(),
                        "asobi.servers.eu.recorder.frames=10",
                        "asobi.servers.eu.fleets.scouts.size=1",
                        "asobi.servers.eu.fleets.scouts.secret=far-secret")
                .getBean(AsobiEndpoint.class);
        Clients.await()
                .until(() -> json(this.endpoint.bot("scouts", 0, null, null, null, "eu"))
                        .path("ready")
                        .asBoolean());

        JsonNode overview = json(this.endpoint.overview(null, null, null));
        assertThat(overview.at("/servers/eu/fleets/scouts/ready").asInt()).isEqualTo(1);
        assertThat(overview.at("/servers/eu/fleets/scouts").has("ackLag")).isTrue();
        assertThat(json(this.endpoint.bot("scouts", 0, null, null, null, "eu")).path("frames"))
                .isNotEmpty();
        assertThat(this.endpoint.bot("scouts", 0, null, null, null, null)).isNull();
        assertThat(this.endpoint.resize("scouts", 2, "eu")).containsEntry("running", 2);
        assertThatThrownBy(() -> this.endpoint.fleet("scouts", null, "us"))
                .isInstanceOf(InvalidEndpointRequestException.class)
                .hasMessageContaining("no server 'us'");
    }

    @AsobiBot("guards")
    static class Guard {

        @AsobiRoutine
        void patrol(Routine r) {
            while (true) {
                r.moveTo(400, 300);
            }
        }
    }

    static class WrongFields {

        @Bean
        Locomotion locomotion() {
            return (self, x, y) -> Map.of("move_x", 1);
        }
    }

    @AsobiBot("guards")
    static class Touchy {

        @AsobiListener("world.poke")
        void poked() {
            throw new IllegalStateException("Ouch");
        }
    }
}
