package dev.asobi.spring.contract;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.provider.ValueSource;

@ValueSource(strings = "json")
class EmbeddedJsonContractTests extends EmbeddedContractTests {

    @AutoClose
    private static final EmbeddedAsobiServer SERVER = EmbeddedAsobiServer.builder()
            .addressLimits(false)
            .opsSecret("sesame")
            .start()
            .rpc("quests.claim", EmbeddedContractTests::claim);

    @Override
    Server server() {
        return describe(SERVER);
    }
}
