package dev.asobi.spring.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.test.AsobiContainer;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.TestPlayer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.testcontainers.service.connection.ServiceConnection;
import org.springframework.boot.testcontainers.service.connection.ServiceConnectionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.testcontainers.containers.GenericContainer;

/** Needs no Docker: the containers stand for an embedded server. */
class AsobiContainerConnectionDetailsFactoryTests {

    @AutoClose
    private static final EmbeddedAsobiServer SERVER =
            EmbeddedAsobiServer.builder().opsSecret("sesame").start();

    @ParameterizedTest
    @ValueSource(classes = {MaintainedImage.class, OldImage.class, NamedConnection.class, OwnImage.class, AsBean.class})
    void theApplicationReachesTheContainer(Class<?> test) {
        ApplicationContext context = context(test);
        assertThat(context.getBean(AsobiConnectionDetails.class).getUrl()).isEqualTo(SERVER.url());
        TestPlayer ada = SERVER.newPlayer();
        assertThat(context.getBean(AsobiOps.class).player(ada.id()).username()).isEqualTo(ada.username());
    }

    @Test
    void aContainerWithoutAnOpsSecretOffersNone() {
        assertThat(context(NoSecret.class).getBean(AsobiConnectionDetails.class).getOpsSecret())
                .isNull();
    }

    @Test
    void anotherImageIsNotTakenForAsobi() {
        assertThatThrownBy(() -> context(Unrelated.class)).hasStackTraceContaining("No ConnectionDetails found");
    }

    private static ApplicationContext context(Class<?> test) {
        return new TestContextManager(test).getTestContext().getApplicationContext();
    }

    private static int mapped(int port, int listening) {
        assertThat(port).isEqualTo(listening);
        return SERVER.port();
    }

    @ImportAutoConfiguration({AsobiAutoConfiguration.class, AsobiOpsAutoConfiguration.class})
    @Configuration(proxyBeanMethods = false)
    static class Application {}

    @SpringJUnitConfig(Application.class)
    static class MaintainedImage {

        @ServiceConnection
        static final Plain ASOBI =
                new Plain("ghcr.io/widgrensit/asobi:0.97.0", 8084).withEnv("ASOBI_OPS_SECRET", "sesame");
    }

    @SpringJUnitConfig(Application.class)
    static class OldImage {

        @ServiceConnection
        static final Plain ASOBI = new Plain("ghcr.io/widgrensit/asobi_lua:latest", 9000)
                .withEnv("ASOBI_PORT", "9000")
                .withEnv("ASOBI_OPS_SECRET", "sesame");
    }

    @SpringJUnitConfig(Application.class)
    static class NamedConnection {

        @ServiceConnection(name = "asobi")
        static final Plain ASOBI = new Plain("example/game:1", 8084).withEnv("ASOBI_OPS_SECRET", "sesame");
    }

    @SpringJUnitConfig(Application.class)
    static class OwnImage {

        @ServiceConnection
        static final AsobiContainer ASOBI = new Own().withOpsSecret("sesame");
    }

    @SpringJUnitConfig
    static class AsBean {

        @Configuration(proxyBeanMethods = false)
        @Import(Application.class)
        @ImportAutoConfiguration(ServiceConnectionAutoConfiguration.class)
        static class Containers {

            @Bean
            @ServiceConnection
            AsobiContainer game() {
                return new Own().withOpsSecret("sesame");
            }
        }
    }

    @SpringJUnitConfig(Application.class)
    static class NoSecret {

        @ServiceConnection
        static final Plain ASOBI = new Plain("ghcr.io/widgrensit/asobi:latest", 8084).withEnv("ASOBI_OPS_SECRET", "");
    }

    @SpringJUnitConfig(Application.class)
    static class Unrelated {

        @ServiceConnection
        static final Plain OTHER = new Plain("example/game:1", 8084);
    }

    static final class Plain extends GenericContainer<Plain> {

        private final String image;

        private final int port;

        Plain(String image, int port) {
            super(image);
            this.image = image;
            this.port = port;
        }

        @Override
        public void start() {}

        @Override
        public String getDockerImageName() {
            return this.image;
        }

        @Override
        public String getHost() {
            return "127.0.0.1";
        }

        @Override
        public Integer getMappedPort(int port) {
            return mapped(port, this.port);
        }
    }

    static final class Own extends AsobiContainer {

        @Override
        public void start() {}

        @Override
        public String getDockerImageName() {
            return "example/game:1";
        }

        @Override
        public String getHost() {
            return "127.0.0.1";
        }

        @Override
        public Integer getMappedPort(int port) {
            return mapped(port, 8084);
        }
    }
}
