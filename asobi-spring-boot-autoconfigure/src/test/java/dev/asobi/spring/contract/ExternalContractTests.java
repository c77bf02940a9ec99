package dev.asobi.spring.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.util.StringUtils;

/** The contract against a running server, which needs only the match {@code demo}. The players it registers stay there. */
@ValueSource(strings = {"json", "binary"})
class ExternalContractTests extends ContractTests {

    @Override
    Server server() {
        String url = variable("URL");
        assumeTrue(StringUtils.hasText(url), "ASOBI_URL names no server");
        return new Server(url, variable("OPS_SECRET"), EnumSet.allOf(Feature.class), List.of());
    }

    /** Maven renames the variables, so that no other test sees them. */
    private static @Nullable String variable(String name) {
        String value = System.getenv().getOrDefault("CONTRACT_" + name, System.getenv("ASOBI_" + name));
        return StringUtils.hasText(value) ? value : null;
    }
}
