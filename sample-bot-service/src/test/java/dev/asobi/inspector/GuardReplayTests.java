package dev.asobi.inspector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.Replay;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestPropertySource;

/** The test of docs/inspector.md. Its tape was downloaded from {@link Garrison} while that played on a real server. */
@TestPropertySource(properties = Garrison.CONFIG)
@SpringBootTest
@EmbeddedAsobi(virtualTime = true)
class GuardReplayTests {

    @Test
    void theGuardIsStuckAgain(@Autowired EmbeddedAsobiServer server, @Autowired AsobiFleets fleets) {
        Replay replay = server.replay(Path.of("src/test/resources/guards-1.jsonl"));
        replay.verify();

        AsobiClient guard = fleets.get("guards").bot(1).orElseThrow();
        assertThat(guard.world().view().self().orElseThrow().y()).isEqualTo(300);
        assertThat(replay.sent())
                .isNotEmpty()
                .allMatch((frame) -> frame.payload().has("dz"));
    }
}
