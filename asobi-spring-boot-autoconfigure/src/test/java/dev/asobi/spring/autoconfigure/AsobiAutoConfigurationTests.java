package dev.asobi.spring.autoconfigure;

import static dev.asobi.spring.client.Clients.result;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.AsobiState;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.fleet.AsobiFleet;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.protocol.AsobiJsonCustomizer;
import dev.asobi.spring.protocol.Presence;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.net.Proxies;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.TestPlayer;
import dev.asobi.spring.transport.internal.NettyWebSocketClient;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.http.HttpHeaders;
import org.springframework.util.StringUtils;
import org.springframework.web.socket.WebSocketExtension;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.WebSocketSession;
import org.springframework.web.socket.client.AbstractWebSocketClient;
import org.springframework.web.socket.client.WebSocketClient;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;
import tools.jackson.databind.JacksonModule;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

@ExtendWith(OutputCaptureExtension.class)
class AsobiAutoConfigurationTests {

    @RegisterExtension
    final Clients clients = new Clients();

    private final EmbeddedAsobiServer server = this.clients.server();

    /** Other test classes may have left cached contexts, with their threads, in this JVM. */
    private final Set<Thread> earlierThreads = Thread.getAllStackTraces().keySet();

    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(AsobiAutoConfiguration.class, AsobiActuatorAutoConfiguration.class))
            .withPropertyValues("asobi.url=" + this.server.url());

    @Test
    void withNothingConfiguredThereIsOnlyTheFactory() {
        this.runner
                .withPropertyValues("asobi.auth.username=", "asobi.token-store.directory=")
                .run((context) -> {
                    assertThat(context)
                            .hasSingleBean(AsobiClientFactory.class)
                            .doesNotHaveBean(AsobiClient.class)
                            .doesNotHaveBean(AsobiTokenStore.class);
                    assertThat(keepAliveThreads()).isEmpty();
                });
        this.runner
                .withPropertyValues("asobi.enabled=false")
                .run((context) -> assertThat(context).doesNotHaveBean(AsobiClientFactory.class));
    }

    @Test
    void signsInEachWay(@TempDir Path directory) {
        TestPlayer player = this.server.newPlayer();
        GuestDevice device = GuestDevice.generate();
        assertThat(playerId("asobi.auth.username=" + player.username(), "asobi.auth.password=" + player.password()))
                .isEqualTo(player.id());
        assertThat(playerId("asobi.auth.token=" + player.accessToken())).isEqualTo(player.id());
        String[] pair = {
            "asobi.auth.guest.device-id=" + device.id(), "asobi.auth.guest.device-secret=" + device.secret()
        };
        assertThat(playerId(pair)).isEqualTo(playerId(pair));
        String file = "asobi.auth.guest.device-file=" + directory.resolve("new/device.json");
        assertThat(playerId(file)).isEqualTo(playerId(file));
        this.server
                .stub("POST", "/api/v1/auth/oauth")
                .json(Map.of(
                        "player_id",
                        player.id(),
                        "username",
                        player.username(),
                        "access_token",
                        player.accessToken(),
                        "refresh_token",
                        player.refreshToken()))
                .once();
        assertThat(playerId("asobi.auth.oauth.provider=steam", "asobi.auth.oauth.token=ticket"))
                .isEqualTo(player.id());
    }

    private String playerId(String... properties) {
        try (ConfigurableApplicationContext context =
                this.clients.start(List.of(), StringUtils.addStringToArray(properties, "asobi.startup=await"))) {
            return context.getBean(AsobiClient.class).playerId();
        }
    }

    @Test
    void theApplicationsBeansTakePrecedence() {
        TestPlayer player = this.server.newPlayer();
        AtomicInteger sockets = new AtomicInteger();
        try (NettyWebSocketClient netty =
                new NettyWebSocketClient(null, Proxies.NONE, 8 << 20, Duration.ofSeconds(10))) {
            // Decorated, so that it delivers Spring's messages as any other client would.
            WebSocketClient own = new AbstractWebSocketClient() {
                @Override
                protected CompletableFuture<WebSocketSession> executeInternal(
                        WebSocketHandler handler,
                        HttpHeaders headers,
                        URI uri,
                        List<String> protocols,
                        List<WebSocketExtension> extensions,
                        Map<String, Object> attributes) {
                    sockets.incrementAndGet();
                    return netty.execute(new WebSocketHandlerDecorator(handler), null, uri);
                }
            };
            this.runner
                    .withPropertyValues("asobi.url=not a url", "asobi.join.world=meadow", "asobi.wire=binary")
                    .withBean(AsobiConnectionDetails.class, () -> this.server::url)
                    .withBean(AsobiCredentialsProvider.class, () -> () -> AsobiCredentials.token(player.accessToken()))
                    .withBean("asobiWebSocketClient", WebSocketClient.class, () -> own)
                    .run((context) -> {
                        AsobiClient client = context.getBean(AsobiClient.class);
                        await().until(() -> client.world().view().self().isPresent());
                        assertThat(client.playerId()).isEqualTo(player.id());
                        assertThat(sockets).hasValue(1);
                    });
        }
    }

    @Test
    void gamePayloadsUseTheApplicationsModulesAndCustomizersButTheWireDoesNot() {
        this.runner
                .withPropertyValues(Clients.newPlayer())
                .withBean(
                        JacksonModule.class,
                        () -> new SimpleModule().addSerializer(Coin.class, ToStringSerializer.instance))
                .withBean(
                        AsobiJsonCustomizer.class,
                        () -> (builder) -> builder.propertyNamingStrategy(PropertyNamingStrategies.UPPER_CAMEL_CASE))
                .run((context) -> {
                    AsobiClient client = context.getBean(AsobiClient.class);
                    assertThat(result(client.world().create("meadow")).worldId())
                            .isNotBlank();
                    client.world().input(new Pay(new Coin(3)));
                    assertThat(this.server
                                    .traffic()
                                    .awaitFrame(client.playerId(), "world.input")
                                    .payload())
                            .hasToString("{\"TheCoin\":\"Coin[value=3]\"}");
                });
    }

    @Test
    void worksWithoutActuatorOrMicrometersRegistry() {
        this.runner
                .withClassLoader(new FilteredClassLoader(
                        "io.micrometer.core", "org.springframework.boot.health", "org.springframework.boot.actuate"))
                .withPropertyValues(Clients.newPlayer())
                .withPropertyValues("asobi.join.world=meadow")
                .run((context) -> {
                    assertThat(context).doesNotHaveBean("asobiHealthIndicator").doesNotHaveBean("asobiMeters");
                    AsobiClient client = Clients.awaitReady(context.getBean(AsobiClient.class));
                    Clients.step(client, Map.of("dx", 1));
                    assertThat(client.status().ackLag()).isPositive();
                });
    }

    @Test
    void staysAliveSurvivesStopThenStartAndLeavesNoThreadBehind() {
        AsobiClient client = this.clients.ready("asobi.join.world=meadow");
        ConfigurableApplicationContext context = this.clients.contextOf(client);
        assertThat(keepAliveThreads()).singleElement().matches((thread) -> !thread.isDaemon());
        context.stop();
        assertThat(client.state()).isEqualTo(AsobiState.CLOSED);
        await().until(() -> keepAliveThreads().isEmpty());
        context.start();
        Clients.step(Clients.awaitReady(client), Map.of("dx", 1));
        context.close();
        await().untilAsserted(() -> assertThat(newThreads())
                .extracting(Thread::getName)
                .noneMatch((name) -> name.matches("asobi-(socket|lane|future|timer|sign-in|keep-alive).*")));
    }

    @Test
    void aLoggedOutClientStaysClosedThroughStopThenStart() {
        AsobiClient client = this.clients.ready("asobi.startup=await");
        client.account().logOut();
        this.clients.contextOf(client).restart();
        assertThat(client.state()).isEqualTo(AsobiState.CLOSED);
    }

    @Test
    void shutdownLetsListenersAndRequestsFinish() {
        AsobiClient client = this.clients.ready();
        ConfigurableApplicationContext context = this.clients.contextOf(client);
        CompletableFuture<CompletableFuture<Presence>> farewell = CompletableFuture.supplyAsync(
                () -> {
                    await().until(context::isClosed);
                    return client.presence("leaving");
                },
                client.lane());
        context.close();
        assertThat(result(result(farewell)).status()).isEqualTo("leaving");
    }

    @Test
    void awaitExplainsRefusedCredentials(CapturedOutput output) {
        TestPlayer player = this.server.newPlayer();
        assertThatThrownBy(() ->
                        playerId("asobi.auth.username=" + player.username(), "asobi.auth.password=wrong-password"))
                .hasStackTraceContaining("has given up");
        assertThat(output.getAll())
                .contains("APPLICATION FAILED TO START", "Asobi refused the credentials")
                .doesNotContain("wrong-password");
        assertThat(keepAliveThreads()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"asobi.auth.token=abc", "asobi.ops.secret=abc"})
    void awaitExplainsAnUnreachableServer(String way, CapturedOutput output) {
        this.server.stop();
        assertThatThrownBy(() -> playerId(way, "asobi.startup-timeout=300ms"))
                .hasStackTraceContaining(this.server.url());
        assertThat(output.getAll()).contains("The Asobi server could not be reached", "Check asobi.url");
    }

    @Test
    void explainsContradictoryProperties(CapturedOutput output) {
        assertThatThrownBy(() -> playerId("asobi.auth.token=secret-token", "asobi.auth.username=warden"))
                .hasStackTraceContaining("more than one way");
        assertThat(output.getAll())
                .contains("APPLICATION FAILED TO START", "asobi.auth.username and asobi.auth.token")
                .doesNotContain("secret-token");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ASOBI_FLEETS_BIGWOLVES_SECRET", "ASOBI_FLEETS_BIG_WOLVES_SECRET"})
    void anEnvironmentVariableAddsToAFleetWithoutDoublingIt(String variable) {
        this.runner
                .withPropertyValues("asobi.fleets.big-wolves.size=0")
                .withInitializer((context) -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource("test-systemEnvironment", Map.of(variable, "s"))))
                .run((context) -> {
                    assertThat(context.getBean(AsobiFleets.class).all())
                            .extracting(AsobiFleet::name)
                            .containsExactly("big-wolves");
                    assertThat(context).hasSingleBean(AsobiFleet.class);
                });
    }

    @Test
    void warnsOfAMisspeltProperty(CapturedOutput output) {
        this.runner
                .withPropertyValues("asobi.auth.pasword=hunter2hunter2")
                .run((context) -> assertThat(context).hasNotFailed());
        assertThat(output.getOut()).contains("asobi.auth.pasword").doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            url=localhost:8084                                      | has no scheme
            url=http://user:hunter2@localhost                       | must not hold a user name or password
            auth.username=warden                                    | needs asobi.auth.password
            auth.username=warden auth.password=${UNSET_PASSWORD}    | placeholder ${UNSET_PASSWORD}
            auth.token=t auth.register=true                         | asobi.auth.register is for
            auth.username=w auth.password=p auth.display-name=W     | asobi.auth.display-name is
            auth.token=t auth.display-name=W                        | asobi.auth.display-name is
            auth.display-name=W                                     | asobi.auth.display-name is
            servers.eu.url=http://localhost servers.eu.auth.display-name=W | asobi.servers.eu.auth.register
            auth.guest.device-id=d auth.guest.device-secret=hunter2 | base64
            auth.oauth.provider=steam                               | needs asobi.auth.oauth.token
            join.world=meadow                                       | there is none
            auth.token=t join.world=a join.queue=b                  | asobi.join.world and asobi.join.queue
            auth.token=t join.world=a join.ctx.code=hunter2         | asobi.join.ctx would be ignored
            auth.token=t join.match=a join.properties.skill=1       | asobi.join.properties would be ignored
            auth.token=t join.world=a socket.enabled=false          | asobi.join needs a socket
            fleets.a.size=1                                         | needs asobi.fleets.a.secret
            fleets.a.secret=hunter2                                 | needs asobi.fleets.a.size
            fleets.a.size=-1 fleets.a.secret=hunter2                | asobi.fleets.a.size is -1
            fleets.a.size=1 fleets.a.secret=${UNSET_SECRET}         | placeholder ${UNSET_SECRET}
            fleets.default.size=1 fleets.default.secret=hunter2     | not 'default'
            fleets.a.size=1 fleets.a.secret=s socket.enabled=false  | asobi.fleets needs sockets
            shard.index=2 shard.count=2                             | asobi.shard.index is 2
            heartbeat.interval=30s                                  | asobi.heartbeat.timeout is not longer
            request-timeout=0                                       | asobi.request-timeout must be
            reconnect.max-attempts=0                                | remove it for no limit
            limits.logins=-1                                        | or 0 for no limit
            health.min-ready=90                                     | share from 0 to 1
            lanes.capacity=0                                        | asobi.lanes.capacity is 0
            max-frame-size=8                                        | asobi.max-frame-size
            ssl.bundle=game                                         | does not use TLS
            url=https://localhost ssl.bundle=game                   | which does not exist
            """)
    void wrongSettingsSayWhatIsWrong(String settings, String problem) {
        this.runner
                .withPropertyValues(
                        Stream.of(settings.split(" ")).map("asobi."::concat).toArray(String[]::new))
                .run((context) -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .isInstanceOf(AsobiSetupException.class)
                        .hasMessageContaining(problem)
                        .hasMessageNotContaining("hunter2"));
    }

    @Test
    void aProfileCanSwitchRegistrationOffAndLeaveTheDisplayName() {
        this.runner
                .withPropertyValues("asobi.auth.username=warden", "asobi.auth.password=correct-horse")
                .withPropertyValues("asobi.auth.display-name=Warden", "asobi.auth.register=false")
                .run((context) -> assertThat(context).hasSingleBean(AsobiClient.class));
    }

    @Test
    void registeringIsRefusedBesideAProviderOfCredentials() {
        this.runner
                .withPropertyValues("asobi.auth.display-name=Warden", "asobi.auth.register=true")
                .withBean(AsobiCredentialsProvider.class, () -> () -> AsobiCredentials.token("t"))
                .run((context) -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContaining("asobi.auth.register is for"));
    }

    private Stream<Thread> newThreads() {
        return Thread.getAllStackTraces().keySet().stream().filter((thread) -> !this.earlierThreads.contains(thread));
    }

    private List<Thread> keepAliveThreads() {
        return newThreads()
                .filter((thread) -> thread.getName().equals("asobi-keep-alive"))
                .toList();
    }

    record Coin(int value) {}

    record Pay(Coin theCoin) {}
}
