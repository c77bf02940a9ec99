package dev.asobi.spring.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.test.AsobiContainer;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

@EnabledIf(
        value = "imagesArePulled",
        disabledReason = "Needs Docker, with ghcr.io/widgrensit/asobi and postgres:16 pulled")
class AsobiDockerComposeTests {

    static boolean imagesArePulled() {
        return new AsobiContainer().isAvailable();
    }

    /** Spring Boot takes the services down when the JVM exits. */
    @Test
    void anApplicationBesideAComposeFileNeedsNoUrl() {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .run(
                        "--spring.docker.compose.skip.in-tests=false",
                        "--spring.docker.compose.file=src/test/resources/compose/asobi.yaml",
                        "--spring.docker.compose.stop.command=down",
                        "--spring.docker.compose.stop.arguments=--volumes",
                        "--spring.docker.compose.stop.timeout=1s",
                        "--asobi.auth.username=warden",
                        "--asobi.auth.password=correct horse",
                        "--asobi.auth.register=true",
                        "--asobi.join.world=meadow")) {
            AsobiClient warden = context.getBean(AsobiClient.class);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> warden.world().view().self().isPresent());
            assertThat(context.getBean(AsobiOps.class).player(warden.playerId()).username())
                    .isEqualTo("warden");
        }
    }

    @ImportAutoConfiguration({AsobiAutoConfiguration.class, AsobiOpsAutoConfiguration.class})
    static class Application {}
}
