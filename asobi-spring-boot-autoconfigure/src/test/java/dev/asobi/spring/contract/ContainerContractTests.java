package dev.asobi.spring.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.asobi.spring.test.AsobiContainer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract against {@link AsobiContainer#demo()}. */
@ValueSource(strings = {"json", "binary"})
class ContainerContractTests extends ContractTests {

    @AutoClose
    private static final AsobiContainer ASOBI = AsobiContainer.demo().withBinaryWire(true);

    @BeforeAll
    static void startContainer() {
        if (ASOBI.isAvailable()) {
            ASOBI.start();
        }
    }

    @Override
    Server server() {
        assumeTrue(
                ASOBI.getContainerId() != null, "Needs Docker, with ghcr.io/widgrensit/asobi and postgres:16 pulled");
        return new Server(
                ASOBI.getUrl(),
                ASOBI.getOpsSecret(),
                Set.of(Feature.RESUMABLE_WORLD, Feature.GUESTS, Feature.QUESTS, Feature.STORE),
                List.of());
    }
}
