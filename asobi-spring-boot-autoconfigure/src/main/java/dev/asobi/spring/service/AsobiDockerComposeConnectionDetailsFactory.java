package dev.asobi.spring.service;

import dev.asobi.spring.autoconfigure.AsobiConnectionDetails;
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
            this.opsSecret = AsobiImage.opsSecret(service.env());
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
