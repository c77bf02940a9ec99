package dev.asobi.spring.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.asobi.spring.test.AsobiContainer;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract against the checkout of sdk_demo_backend that the system property {@code asobi.sdk-demo-backend} names. */
@ValueSource(strings = {"json", "binary"})
class SdkDemoContainerContractTests extends ContractTests {

    private static final Optional<AsobiContainer> ASOBI = Optional.ofNullable(
                    System.getProperty("asobi.sdk-demo-backend"))
            .map((checkout) -> AsobiContainer.sdkDemoBackend(Path.of(checkout)))
            .filter(AsobiContainer::isAvailable);

    @BeforeAll
    static void startContainer() {
        ASOBI.ifPresent(AsobiContainer::start);
    }

    @AfterAll
    static void stopContainer() {
        ASOBI.ifPresent(AsobiContainer::stop);
    }

    @Override
    Server server() {
        assumeTrue(
                ASOBI.isPresent(),
                "Needs -Dasobi.sdk-demo-backend and Docker, with ghcr.io/widgrensit/asobi_lua and postgres:16 pulled");
        // Its image is no longer rebuilt, and may be older than the ops routes.
        return new Server(ASOBI.get().getUrl(), null, EnumSet.allOf(Feature.class), List.of());
    }
}
