package dev.asobi.spring.service;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.docker.compose.core.RunningService;
import org.springframework.boot.docker.compose.service.connection.DockerComposeConnectionDetailsFactory;
import org.springframework.boot.docker.compose.service.connection.DockerComposeConnectionSource;

/** Connects to a Docker Compose service that runs an Asobi image. */
class AsobiDockerComposeConnectionDetailsFactory extends DockerComposeConnectionDetailsFactory<AsobiConnectionDetails> {

    AsobiDockerComposeConnectionDetailsFactory() {
        super(AsobiImage.CONNECTION_NAMES.toArray(String[]::new));
    }

    @Override
    protected @Nullable AsobiConnectionDetails getDockerComposeConnectionDetails(DockerComposeConnectionSource source) {
        RunningService service = source.getRunningService();
        // The datagram gateway can run from the same image, and serves no players.
        return "dgram_gw".equals(service.env().get("ASOBI_ROLE")) ? null : new Details(service);
    }

    private static final class Details extends DockerComposeConnectionDetails implements AsobiConnectionDetails {

        private final String url;

        private final @Nullable String opsSecret;

        private Details(RunningService service) {
            super(service);
            this.url = AsobiImage.url(service.host(), service.ports().get(AsobiImage.port(service.env())));
            this.opsSecret = AsobiImage.opsSecret(service.env(), (file) -> read(service.name(), file));
        }

        /** Reads a file with {@code docker exec}, since Spring Boot does not expose a service's mounts. Boot needs that command too. */
        private static byte[] read(String container, String file) throws IOException, InterruptedException {
            Process docker = new ProcessBuilder("docker", "exec", container, "cat", "--", file)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try {
                if (!docker.waitFor(10, TimeUnit.SECONDS) || docker.exitValue() != 0) {
                    throw new IOException("'docker exec cat' failed, or took ten seconds");
                }
                return docker.getInputStream().readAllBytes();
            } finally {
                docker.destroy();
            }
        }

        @Override
        public String getUrl() {
            return this.url;
        }

        @Override
        public @Nullable String getOpsSecret() {
            return this.opsSecret;
        }
    }
}
