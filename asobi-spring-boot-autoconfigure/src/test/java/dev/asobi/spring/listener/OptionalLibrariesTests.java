package dev.asobi.spring.listener;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.autoconfigure.AsobiActuatorAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiExtensionsAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiLoadAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiProblemDetailsAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiServers;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.Clients;
import dev.asobi.spring.extension.AsobiExtension;
import dev.asobi.spring.extension.AsobiExtensions;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.RpcCall;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;
import org.springframework.validation.annotation.Validated;

/** Boot's FilteredClassLoader would hide nothing from our own classes, which its parent loads. */
class OptionalLibrariesTests {

    private static final String OPTIONAL =
            "(kotlin|reactor|reactive-streams|context-propagation|.*valid|spring-(jdbc|tx|security)).*[.]jar";

    private static final String ACTUATOR_AND_TOOLS =
            "(micrometer-core|HdrHistogram|testcontainers|spring-(integration|boot-(actuator|health|micrometer|testcontainers|docker))).*[.]jar";

    @Test
    void listenersAndExtensionsWorkWithoutTheOptionalLibraries() throws Exception {
        assertThat(runWithout(
                        OPTIONAL,
                        Scenario.class,
                        "kotlin.Unit",
                        "kotlinx.coroutines.Job",
                        "reactor.core.publisher.Mono",
                        "jakarta.validation.Validator",
                        "org.springframework.jdbc.core.simple.JdbcClient",
                        "org.springframework.security.core.Authentication",
                        "io.micrometer.context.ContextSnapshot"))
                .isEqualTo(List.of("plain", Map.of("quest_key", "daily")));
    }

    @Test
    void everyAutoConfigurationStartsWithOnlyTheRequiredLibraries() throws Exception {
        assertThat(runWithout(
                        OPTIONAL + "|" + ACTUATOR_AND_TOOLS,
                        Bare.class,
                        "io.micrometer.core.instrument.MeterRegistry",
                        "org.HdrHistogram.Histogram",
                        "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                        "org.springframework.boot.health.contributor.Health",
                        "org.springframework.integration.support.locks.LockRegistry",
                        "org.testcontainers.containers.Container"))
                .isEqualTo(List.of("default", "eu"));
    }

    private static Object runWithout(String jars, Class<? extends Callable<?>> scenario, String... absent)
            throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            File file = new File(entry);
            if (!file.getName().matches(jars)) {
                path.add(file.toURI().toURL());
            }
        }
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader filtered =
                new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThat(absent).noneMatch((name) -> ClassUtils.isPresent(name, filtered));
            Thread.currentThread().setContextClassLoader(filtered);
            return ((Callable<?>) BeanUtils.instantiateClass(filtered.loadClass(scenario.getName()))).call();
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }
    }

    @ImportAutoConfiguration({
        AsobiAutoConfiguration.class,
        AsobiActuatorAutoConfiguration.class,
        AsobiOpsAutoConfiguration.class,
        AsobiExtensionsAutoConfiguration.class,
        AsobiLoadAutoConfiguration.class,
        AsobiProblemDetailsAutoConfiguration.class
    })
    static class Bare implements Callable<List<String>> {

        @Override
        public List<String> call() {
            try (EmbeddedAsobiServer server = EmbeddedAsobiServer.builder().start();
                    ConfigurableApplicationContext context = new SpringApplicationBuilder(Bare.class)
                            .web(WebApplicationType.NONE)
                            .properties(
                                    "asobi.url=" + server.url(),
                                    "asobi.ops.secret=s",
                                    "asobi.problem-details.enabled=true",
                                    "asobi.fleets.wolves.size=0",
                                    "asobi.fleets.wolves.secret=s",
                                    "asobi.servers.eu.url=" + server.url())
                            .run()) {
                return context.getBean(AsobiServers.class).names();
            }
        }
    }

    static class Scenario implements Callable<List<Object>> {

        @Override
        public List<Object> call() throws Exception {
            Clients clients = Clients.inVirtualTime();
            try {
                assertThatThrownBy(() -> clients.client(List.of(Validating.class)))
                        .hasMessageContaining("add spring-boot-starter-validation");
                AsobiClient client = clients.ready(List.of(Listeners.class));
                clients.server().rpc("quests.claim", RpcCall::params);
                clients.server().push(client.playerId(), "world.caught", Map.of());
                clients.server().advance(Duration.ofSeconds(1));
                return clients.contextOf(client).getBean(Listeners.class).heard;
            } finally {
                clients.afterEach(null);
            }
        }
    }

    @AsobiExtension("quests")
    interface Quests {

        CompletableFuture<Map<String, String>> claim(String questKey);
    }

    static class Listeners {

        final List<Object> heard = new CopyOnWriteArrayList<>();

        @AsobiListener("world.caught")
        void plain() {
            this.heard.add("plain");
        }

        @AsobiListener(value = "world.caught", condition = "#payload.isEmpty()", observed = true)
        CompletionStage<Void> claim(AsobiClient me) {
            return AsobiExtensions.bind(Quests.class, me).claim("daily").thenAcceptAsync(this.heard::add, me.lane());
        }
    }

    static class Validating {

        @AsobiListener("world.caught")
        void on(@Validated Map<String, Object> payload) {}
    }
}
