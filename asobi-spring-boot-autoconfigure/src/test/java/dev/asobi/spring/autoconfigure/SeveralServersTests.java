package dev.asobi.spring.autoconfigure;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.Mockito.mock;

import dev.asobi.spring.actuate.internal.Deployment;
import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.http.AsobiRequestCustomizer;
import dev.asobi.spring.listener.AsobiBot;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsExtension;
import dev.asobi.spring.ops.AsobiOpsTokenProvider;
import dev.asobi.spring.support.ForwardProxy;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.TestPlayer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.CompositeHealthContributor;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SeveralServersTests {

    @AutoClose
    private final EmbeddedAsobiServer home = server("home");

    @AutoClose
    private final EmbeddedAsobiServer eu = server("eu");

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    AsobiAutoConfiguration.class,
                    AsobiOpsAutoConfiguration.class,
                    AsobiExtensionsAutoConfiguration.class,
                    AsobiActuatorAutoConfiguration.class))
            .withPropertyValues("asobi.url=" + this.home.url(), "asobi.servers.eu.url=" + this.eu.url());

    @Test
    void noCallReachesTheWrongServerThroughOneProxy() throws IOException {
        try (ForwardProxy proxy =
                new ForwardProxy(this.home.port(), this.eu.port()).requiring("ada", "proxy-password")) {
            this.runner
                    .withPropertyValues(everything("asobi.", "home", proxy))
                    .withPropertyValues(everything("asobi.servers.eu.", "eu", proxy))
                    .withUserConfiguration(Backend.class)
                    .withBean(SimpleMeterRegistry.class)
                    .run((context) -> {
                        Backend backend = context.getBean(Backend.class);
                        assertThat(Stream.of(
                                        backend.quests.where(),
                                        backend.admin.where(),
                                        backend.euQuests.where(),
                                        backend.euAdmin.where(),
                                        backend.euOnly.where()))
                                .extracting(Where::server)
                                .containsExactly("home", "home", "eu", "eu", "eu");
                        AsobiServers servers = context.getBean(AsobiServers.class);
                        assertThat(servers.names()).containsExactly("default", "eu");
                        assertThat(servers.get("eu").client()).isSameAs(backend.euClient);
                        assertThat(servers.get("default").client()).isSameAs(backend.client);
                        assertThat(servers.get("default").fleets().get("home").size())
                                .isEqualTo(1);
                        assertThat(servers.get("eu").fleets().all())
                                .extracting(AsobiFleet::name)
                                .containsExactly("eu");

                        TestPlayer european = this.eu.newPlayer();
                        assertThat(servers.get("eu").clients().identify(european.accessToken()))
                                .isEqualTo(european.id());
                        assertThatThrownBy(
                                        () -> servers.get("default").clients().identify(european.accessToken()))
                                .hasMessageContaining("refused the token");

                        assertThat(context.getBean(MeterRegistry.class)
                                        .get("asobi.ready")
                                        .gauges())
                                .extracting((gauge) -> gauge.getId().getTag("server") + " "
                                        + gauge.getId().getTag("client"))
                                .containsExactlyInAnyOrder("default default", "default home", "eu default", "eu eu");
                        assertThat(context.getBean(MeterRegistry.class).getMeters())
                                .allMatch((meter) -> meter.getId().getTag("server") != null);
                        assertOnlyItsOwn(this.home, "home", "eu");
                        assertOnlyItsOwn(this.eu, "eu", "home");
                        assertThat(proxy.requests)
                                .hasSize(this.home.traffic().requests().size()
                                        + this.eu.traffic().requests().size());

                        CompositeHealthContributor health = context.getBean(CompositeHealthContributor.class);
                        this.eu.stop();
                        await().until(() -> statusOf(health, "eu").equals(Status.DOWN));
                        assertThat(statusOf(health, "default")).isEqualTo(Status.UP);
                    });
        }
    }

    @Test
    void aBeanThatHoldsACredentialServesOneServer() {
        this.runner.withUserConfiguration(Providers.class).run((context) -> {
            AsobiServers servers = context.getBean(AsobiServers.class);
            servers.get("eu").ops().stats();
            servers.get("eu").client().connect().join();
            assertThatIllegalStateException().isThrownBy(servers.get("default")::ops);
            assertThatIllegalStateException().isThrownBy(servers.get("default")::client);
            assertThat(this.home.traffic().requests()).isEmpty();
            assertThat(this.eu.traffic().requests())
                    .isNotEmpty()
                    .noneMatch((request) -> request.headers().containsKey("x-key"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"asobi.wire=json", "asobi.servers.us.url=http://127.0.0.1:1"})
    void aCredentialForAServerThatIsNotConfiguredGoesToNoOther(String setting) {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(AsobiAutoConfiguration.class))
                .withPropertyValues("asobi.url=" + this.home.url(), setting)
                .withUserConfiguration(Providers.class)
                .run((context) -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("'euTokens' is qualified as 'eu', and there is no such server"));
        assertThat(this.home.traffic().requests()).isEmpty();
    }

    @Test
    void aBeanCanReplaceOnePartOfAFurtherServerAlone() {
        ApplicationContextRunner withOps =
                this.runner.withPropertyValues("asobi.ops.secret=home-secret", "asobi.servers.eu.ops.secret=eu-secret");
        withOps.withUserConfiguration(OwnOps.class).run((context) -> {
            AsobiServers servers = context.getBean(AsobiServers.class);
            assertThat(servers.get("eu").ops()).isSameAs(context.getBean("euOps"));
            assertThat(servers.get("default").ops()).isSameAs(context.getBean("asobiOps"));
        });
        withOps.withUserConfiguration(OwnOpsForAll.class)
                .run((context) -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("would also be injected where no server is named"));
    }

    @Test
    void theDefaultServerNeverAnswersWithAFurtherOnesPart() {
        this.runner
                .withPropertyValues(
                        "asobi.servers.eu.ops.secret=eu-secret",
                        "asobi.servers.eu.auth.token=" + this.eu.newPlayer().accessToken())
                .run((context) -> {
                    AsobiServer server = context.getBean(AsobiServers.class).get("default");
                    assertThatIllegalStateException().isThrownBy(server::ops);
                    assertThatIllegalStateException().isThrownBy(server::client);
                    assertThat(context.getBean("asobiDeployment", Deployment.class)
                                    .client())
                            .isNull();
                });
    }

    @Test
    void annotationsHearTheServerThatTheyName() {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        TestPlayer american = this.home.newPlayer();
        TestPlayer european = this.eu.newPlayer();
        this.runner
                .withPropertyValues(
                        "asobi.auth.token=" + american.accessToken(),
                        "asobi.servers.eu.auth.token=" + european.accessToken(),
                        "asobi.fleets.wolves.size=1",
                        "asobi.fleets.wolves.secret=bots",
                        "asobi.servers.eu.fleets.wolves.size=1",
                        "asobi.servers.eu.fleets.wolves.secret=bots")
                .withBean(Ears.class, () -> new Ears(heard))
                .withUserConfiguration(EuWolf.class)
                .run((context) -> {
                    await().until(() -> heard.size() == 4);
                    String wolf = context.getBean(AsobiServers.class)
                            .get("eu")
                            .fleets()
                            .get("wolves")
                            .bots()
                            .get(0)
                            .playerId();
                    assertThat(heard)
                            .containsExactlyInAnyOrder(
                                    "home " + american.id(),
                                    "eu " + european.id(),
                                    "eu beat " + european.id(),
                                    "eu wolf " + wolf);
                });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void oneListenerHearsEveryServerThatHasItsClientAndFailuresNameTheServer(CapturedOutput output) {
        Set<String> heard = ConcurrentHashMap.newKeySet();
        ApplicationContextRunner everywhere = this.runner.withBean(Everywhere.class, () -> new Everywhere(heard));
        everywhere.run(
                (context) -> assertThat(context).getFailure().hasMessageContaining("no server has the fleet 'wolves'"));
        everywhere
                .withPropertyValues(
                        "asobi.auth.token=" + this.home.newPlayer().accessToken(),
                        "asobi.servers.eu.auth.token=" + this.eu.newPlayer().accessToken(),
                        "asobi.servers.eu.fleets.wolves.size=1",
                        "asobi.servers.eu.fleets.wolves.secret=bots",
                        "asobi.servers.asia.url=" + this.eu.url())
                .run((context) -> await().untilAsserted(() -> {
                    assertThat(heard).containsExactlyInAnyOrder("default default", "eu default", "eu wolves-0");
                    assertThat(output).contains("[default] default could not handle", "[eu] default could not handle");
                }));
    }

    @Test
    void aListenerThatNamesNoServerDoesNotHearAFurtherOne() {
        this.runner
                .withPropertyValues("asobi.servers.eu.auth.token=abc")
                .withBean(Ears.class, () -> new Ears(new HashSet<>()))
                .run((context) -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("Ears.home cannot work: it has no client"));
    }

    @Test
    void nothingIsInherited() {
        this.runner
                .withPropertyValues(
                        "asobi.ops.secret=home-secret", "asobi.auth.token=abc", "asobi.socket.enabled=false")
                .run((context) -> {
                    AsobiServers servers = context.getBean(AsobiServers.class);
                    assertThatIllegalStateException()
                            .isThrownBy(servers.get("eu")::ops)
                            .withMessageContaining("asobi.servers.eu.ops.secret");
                    assertThatIllegalStateException()
                            .isThrownBy(servers.get("eu")::client)
                            .withMessageContaining("asobi.servers.eu.auth");
                    assertThatIllegalArgumentException()
                            .isThrownBy(() -> servers.get("us"))
                            .withMessageContaining("[eu]");
                });
    }

    @Test
    void anInjectionPointWithNoQualifierNeverGetsAFurtherServer() {
        this.runner
                .withPropertyValues("asobi.servers.eu.ops.secret=eu-secret")
                .withUserConfiguration(NeedsOps.class)
                .run((context) -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("No qualifying bean of type 'dev.asobi.spring.ops.AsobiOps'"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            us.ops.secret=s                | needs asobi.servers.us.url
            eu.url=localhost               | asobi.servers.eu.url is not valid
            eu.fleets.wolves.size=1        | needs asobi.servers.eu.fleets.wolves.secret
            eu.token-store.jdbc=true       | asobi.servers.eu.token-store.jdbc needs
            eu.enabled=false               | the whole application's
            default.url=http://127.0.0.1:1 | cannot name a server
            """)
    void aComplaintNamesTheServersOwnProperty(String setting, String message) {
        this.runner
                .withPropertyValues("asobi.servers." + setting)
                .run((context) -> assertThat(context).getFailure().hasStackTraceContaining(message));
    }

    @Test
    void aFailedWaitAtStartUpNamesTheServersOwnProperties() {
        this.runner
                .withPropertyValues(
                        "asobi.servers.eu.startup=await",
                        "asobi.servers.eu.auth.username=nobody",
                        "asobi.servers.eu.auth.password=wrong-password")
                .run((context) -> assertThat(context)
                        .getFailure()
                        .hasStackTraceContaining("asobi.servers.eu.startup-timeout 30000 ms")
                        .hasStackTraceContaining("Check asobi.servers.eu.auth,"));
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void onlyAMisspeltPropertyOfAFurtherServerGetsAWarning(CapturedOutput output) {
        this.runner
                .withPropertyValues("asobi.servers.eu.ops.secrt=eu-secret", "asobi.servers.us.uri=http://127.0.0.1:1")
                .run((context) -> assertThat(output.getAll().lines())
                        .filteredOn((line) -> line.contains("mean nothing"))
                        .singleElement()
                        .asString()
                        .endsWith("ignored: asobi.servers.eu.ops.secrt, asobi.servers.us.uri"));
    }

    @Test
    void environmentVariablesConfigureAFurtherServer() {
        Map<String, Object> variables = Map.of(
                "ASOBI_SERVERS_ASIA_URL", this.eu.url(),
                "ASOBI_SERVERS_ASIA_OPS_SECRET", "eu-secret",
                "ASOBI_SERVERS_ASIA_HEADERS_X_KEY", "asia-key");
        this.runner
                .withInitializer((context) -> context.getEnvironment()
                        .getPropertySources()
                        .addLast(new SystemEnvironmentPropertySource("test-systemEnvironment", variables)))
                .run((context) -> {
                    context.getBean(AsobiServers.class).get("asia").ops().stats();
                    assertThat(this.eu.traffic().requests())
                            .extracting((request) -> request.headers().get("x-key"))
                            .containsExactly("asia-key");
                });
    }

    @Test
    void oneDatabaseKeepsTheTokensOfBoth() {
        DataSource database = new DriverManagerDataSource("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
        this.runner
                .withBean(DataSource.class, () -> database)
                .withPropertyValues("asobi.token-store.jdbc=true", "asobi.servers.eu.token-store.jdbc=true")
                .run((context) -> {
                    AsobiServers servers = context.getBean(AsobiServers.class);
                    servers.names()
                            .forEach((name) -> servers.get(name)
                                    .clients()
                                    .createHttpOnly(AsobiCredentials.password("ada", Clients.PASSWORD)
                                            .orRegister())
                                    .playerId());
                    assertThat(JdbcClient.create(database)
                                    .sql("SELECT server_url FROM asobi_tokens")
                                    .query(String.class)
                                    .list())
                            .containsExactlyInAnyOrder(this.home.url(), this.eu.url());
                });
    }

    private static Status statusOf(CompositeHealthContributor health, String server) {
        return requireNonNull(((HealthIndicator) requireNonNull(health.getContributor(server))).health())
                .getStatus();
    }

    private static void assertOnlyItsOwn(EmbeddedAsobiServer server, String name, String other) {
        assertThat(server.state().registrations()).isEqualTo(2);
        assertThat(server.traffic().requests()).isNotEmpty().allSatisfy((request) -> {
            assertThat(request.headers().get("x-key")).isEqualTo(name + "-key");
            assertThat(request.headers() + request.body()).doesNotContain(other + "-secret", other + "-password");
        });
    }

    private static String[] everything(String prefix, String name, ForwardProxy proxy) {
        return Stream.of(
                        "auth.username=warden",
                        "auth.password=%s-password",
                        "auth.register=true",
                        "ops.secret=%s-secret",
                        "headers.X-Key=%s-key",
                        "fleets.%s.size=1",
                        "fleets.%s.secret=bots",
                        "startup=await",
                        "proxy.host=127.0.0.1",
                        "proxy.port=" + proxy.port(),
                        "proxy.username=ada",
                        "proxy.password=proxy-password")
                .map((setting) -> prefix + setting.replace("%s", name))
                .toArray(String[]::new);
    }

    private static EmbeddedAsobiServer server(String name) {
        return EmbeddedAsobiServer.builder()
                .addressLimits(false)
                .opsSecret(name + "-secret")
                .start()
                .rpc("quests.where", (call) -> new Where(name))
                .opsAction("POST", "quests", "where", (params) -> new Where(name));
    }

    record Where(String server) {}

    @AsobiExtension("quests")
    interface Quests {

        Where where();
    }

    @AsobiExtension(value = "quests", server = "eu")
    interface EuQuests {

        Where where();
    }

    @AsobiOpsExtension("quests")
    interface QuestAdmin {

        Where where();
    }

    @AsobiExtensionScan(types = {Quests.class, EuQuests.class, QuestAdmin.class})
    record Backend(
            AsobiClient client,
            Quests quests,
            QuestAdmin admin,
            EuQuests euOnly,
            @Qualifier("eu") AsobiClient euClient,
            @Qualifier("eu") Quests euQuests,
            @Qualifier("eu") QuestAdmin euAdmin) {}

    record NeedsOps(AsobiOps ops) {}

    record Everywhere(Set<String> heard) {

        @AsobiListener(value = "client.state", server = "*", fleet = "wolves")
        void bots(AsobiClient client) {
            this.heard.add(client.server() + " " + client.name());
        }

        @AsobiListener(value = "client.state", server = "*")
        void own(AsobiClient client) {
            this.heard.add(client.server() + " " + client.name());
            throw new IllegalStateException("The database is down");
        }
    }

    record Ears(Set<String> heard) {

        @AsobiListener(value = "client.state", condition = "#p1.inPlace")
        void home(AsobiClient client, AsobiStateEvent event) {
            this.heard.add("home " + client.playerId());
        }

        @AsobiListener(value = "client.state", condition = "#p1.inPlace", server = "eu")
        void eu(AsobiClient client, AsobiStateEvent event) {
            this.heard.add("eu " + client.playerId());
        }

        @AsobiScheduled(value = "20ms", server = "eu")
        void beat(AsobiClient client) {
            this.heard.add("eu beat " + client.playerId());
        }
    }

    @AsobiBot(fleet = "wolves", server = "eu")
    record EuWolf(Ears ears) {

        @AsobiScheduled("20ms")
        void howl(AsobiClient me) {
            this.ears.heard().add("eu wolf " + me.playerId());
        }
    }

    static class OwnOps {

        @Bean(defaultCandidate = false)
        @Qualifier("eu")
        AsobiOps euOps() {
            return mock(AsobiOps.class);
        }
    }

    static class OwnOpsForAll {

        @Bean
        @Qualifier("eu")
        AsobiOps euOps() {
            return mock(AsobiOps.class);
        }
    }

    static class Providers {

        @Bean
        @Qualifier("eu")
        AsobiOpsTokenProvider euTokens() {
            return () -> "eu-secret";
        }

        @Bean
        @Qualifier("eu")
        AsobiCredentialsProvider euCredentials() {
            return () -> AsobiCredentials.password("warden", Clients.PASSWORD).orRegister();
        }

        @Bean
        AsobiRequestCustomizer homeKey() {
            return (request) -> request.getHeaders().set("X-Key", "home-key");
        }
    }
}
