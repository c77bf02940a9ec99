package dev.asobi.spring.service;

import java.io.IOException;
import java.util.Map;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import static org.assertj.core.api.Assertions.assertThat;
class AsobiImageTests {

    private static final Map<String, String> BOTH = Map.of("ASOBI_OPS_SECRET_FILE", "/run/secret", "ASOBI_OPS_SECRET", "unused");

    @Test
    void theSecretsFileComesFirstAndIsTrimmed() {
        assertThat(AsobiImage.opsSecret(BOTH, (file) -> ("from " + file + "\n").getBytes(StandardCharsets.UTF_8))).isEqualTo("from /run/secret");
    }

    @Test
    void aFileThatIsEmptyOrUnreadableMeansNoSecret() {
        assertThat(AsobiImage.opsSecret(BOTH, (file) -> new byte[0])).isNull();
        assertThat(AsobiImage.opsSecret(BOTH, (file) -> {
            throw new IOException("gone");
        })).isNull();
    }
}
