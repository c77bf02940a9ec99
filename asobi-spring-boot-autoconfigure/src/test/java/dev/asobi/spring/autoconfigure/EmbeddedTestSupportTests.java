package dev.asobi.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiErrorHandler;
import dev.asobi.spring.client.AsobiFrameTap;
import dev.asobi.spring.client.AsobiStateEvent;
import dev.asobi.spring.listener.AsobiListener;
import dev.asobi.spring.listener.AsobiScheduled;
import dev.asobi.spring.routine.Routine;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistrar;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

/** Runs test classes as JUnit would, to see whether they pass. */
class EmbeddedTestSupportTests {

    /** Stands for a deployment that a test must not reach. */
    private static final EmbeddedAsobiServer deployment =
            EmbeddedAsobiServer.builder().start();

    static {
        System.setProperty("deployment.url", deployment.url());
    }

    @AfterAll
    static void closeTheDeployment() {
        System.clearProperty("deployment.url");
        deployment.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"listener", "routine", "future", "schedule", "state", "tap"})
    void whatABotThrowsFailsTheTest(String where) {
        assertThatThrownBy(() -> run(Plain.class, (context) -> provoke(context, where)))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("default", "wrong in the " + where, "expectBotFailure")
                .hasRootCauseMessage("wrong in the " + where);
    }

    @Test
    void anExpectationExcusesOnlyItsOwnFailureAndOnlyInItsTest() throws Exception {
        TestContextManager manager = new TestContextManager(Plain.class);
        ApplicationContext context = manager.getTestContext().getApplicationContext();
        EmbeddedAsobiServer server = context.getBean(EmbeddedAsobiServer.class);
        provoke(context, "listener");
        server.expectBotFailure("in the listener");
        provoke(context, "listener");
        endTest(manager);
        server.expectBotFailure("in the routine");
        provoke(context, "listener");
        server.reset();
        assertThatThrownBy(() -> endTest(manager)).hasMessageContaining("wrong in the listener");
        endTest(manager);
        manager.afterTestClass();
    }

    @Test
    void theApplicationsErrorHandlerTakesAFailureUnlessItThrowsToo() throws Exception {
        run(Handled.class, (context) -> provoke(context, "listener"));
        assertThatThrownBy(() -> run(Handled.class, (context) -> provoke(context, "routine")))
                .hasMessageContaining("wrong in the handler");
    }

    @ParameterizedTest
    @ValueSource(classes = {UrlOfTheApplication.class, DetailsOfTheApplication.class, DefaultDetails.class})
    void aServerWhoseUrlTheTestDoesNotGiveFailsAtStartUp(Class<?> test) {
        assertThatThrownBy(() -> run(test, (context) -> {}))
                .rootCause()
                .hasMessageContainingAll(
                        "@EmbeddedAsobi", (test == DefaultDetails.class) ? "asobi.url" : "asobi.servers.eu.url");
    }

    @ParameterizedTest
    @ValueSource(classes = {UrlOfTheTest.class, DynamicUrl.class, DetailsOfTheTest.class})
    void aServerWhoseUrlTheTestGivesStarts(Class<?> test) throws Exception {
        run(
                test,
                (context) -> assertThat(context.containsBean("asobi.servers.eu.server"))
                        .isTrue());
    }

    @Test
    void theEnvironmentsJsonIsNotTheTests() throws Exception {
        System.setProperty("spring.application.json", "{\"asobi.url\":\"" + deployment.url() + "\"}");
        try {
            run(
                    NoClient.class,
                    (context) -> assertThat(context.getEnvironment().getProperty("asobi.url"))
                            .isEqualTo(
                                    context.getBean(EmbeddedAsobiServer.class).url()));
        } finally {
            System.clearProperty("spring.application.json");
        }
    }

    private static void provoke(ApplicationContext context, String where) {
        EmbeddedAsobiServer server = context.getBean(EmbeddedAsobiServer.class);
        AsobiClient client = context.getBean(AsobiClient.class);
        server.advanceUntil(() -> client.status().ready(), Duration.ofSeconds(30));
        context.getBean(Bot.class).failsIn = where;
        server.push(client.playerId(), "game.go", Map.of());
        server.advance(Duration.ofSeconds(2));
        server.faults().cut(client.playerId());
        server.advance(Duration.ofSeconds(2));
    }

    private static void run(Class<?> test, Consumer<ApplicationContext> body) throws Exception {
        TestContextManager manager = new TestContextManager(test);
        try {
            body.accept(manager.getTestContext().getApplicationContext());
            endTest(manager);
        } finally {
            manager.afterTestClass();
        }
    }

    private static void endTest(TestContextManager manager) throws Exception {
        manager.afterTestMethod(new Object(), Object.class.getMethod("toString"), null);
    }

    static class Bot implements AsobiFrameTap {

        volatile String failsIn = "";

        @AsobiListener("game.go")
        void listener() {
            check("listener");
        }

        @AsobiListener("game.go")
        void routine(Routine r) {
            r.sleep(Duration.ofMillis(100));
            check("routine");
        }

        @AsobiListener("game.go")
        CompletableFuture<?> future(AsobiClient me) {
            return CompletableFuture.runAsync(() -> check("future"), me.lane());
        }

        @AsobiScheduled("1s")
        void schedule() {
            check("schedule");
        }

        @EventListener(AsobiStateEvent.class)
        void state() {
            check("state");
        }

        @Override
        public void tap(Event event) {
            check("tap");
        }

        private void check(String where) {
            if (this.failsIn.equals(where)) {
                throw new AssertionError("wrong in the " + where);
            }
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ImportAutoConfiguration(AsobiAutoConfiguration.class)
    static class Application {}

    @SpringBootTest(
            classes = {Application.class, Bot.class},
            properties = {
                "asobi.auth.username=tester",
                "asobi.auth.password=correct-horse-battery",
                "asobi.auth.register=true"
            })
    @EmbeddedAsobi(virtualTime = true)
    @DirtiesContext
    static class Plain {}

    @Import(Handler.class)
    static class Handled extends Plain {}

    static class Handler implements AsobiErrorHandler {

        @Override
        public void handle(AsobiClient client, String topic, Throwable failure) {
            if (failure.toString().contains("routine")) {
                throw new AssertionError("wrong in the handler");
            }
        }
    }

    @SpringBootTest(classes = Application.class)
    @EmbeddedAsobi
    @DirtiesContext
    static class NoClient {}

    @TestPropertySource(properties = "spring.config.name=two-regions")
    static class UrlOfTheApplication extends NoClient {}

    @TestPropertySource(properties = "asobi.servers.eu.url=${asobi.url}")
    static class UrlOfTheTest extends UrlOfTheApplication {}

    @Import(Registrar.class)
    static class DynamicUrl extends UrlOfTheApplication {}

    @Import(EuDetails.class)
    static class DetailsOfTheApplication extends UrlOfTheTest {}

    @Import(TestEuDetails.class)
    static class DetailsOfTheTest extends UrlOfTheApplication {}

    @Import(Details.class)
    static class DefaultDetails extends NoClient {}

    static class Registrar {

        @Bean
        DynamicPropertyRegistrar euUrl(EmbeddedAsobiServer server) {
            return (properties) -> properties.add("asobi.servers.eu.url", server::url);
        }
    }

    static class Details implements AsobiConnectionDetails {

        @Override
        public String getUrl() {
            return deployment.url();
        }
    }

    static class EuDetails {

        @Bean(defaultCandidate = false)
        @Qualifier("eu")
        AsobiConnectionDetails eu() {
            return new Details();
        }
    }

    @TestConfiguration(proxyBeanMethods = false)
    static class TestEuDetails extends EuDetails {}
}
