package dev.asobi.spring.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AsobiImageTests {

    private static final Map<String, String> BOTH =
            Map.of("ASOBI_OPS_SECRET_FILE", "/run/secret", "ASOBI_OPS_SECRET", "unused");

    @Test
    void theSecretsFileComesFirstAndIsTrimmed() {
        assertThat(AsobiImage.opsSecret(BOTH, (file) -> ("from " + file + "\n").getBytes(StandardCharsets.UTF_8)))
                .isEqualTo("from /run/secret");
    }

    @Test
    void aFileThatIsEmptyOrUnreadableMeansNoSecret() {
        assertThat(AsobiImage.opsSecret(BOTH, (file) -> new byte[0])).isNull();
        assertThat(AsobiImage.opsSecret(BOTH, (file) -> {
                    throw new IOException("gone");
                }))
                .isNull();
    }
}
