package dev.asobi.spring.contract;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.EnumSet;
import java.util.List;
import org.springframework.util.StringUtils;

/** The contract against a running server, which needs only the match {@code demo}. The players it registers stay there. */
class ExternalContractTests extends ContractTests {

    @Override
    Server server() {
        String url = System.getenv("ASOBI_URL");
        assumeTrue(StringUtils.hasText(url), "ASOBI_URL names no server");
        return new Server(url, System.getenv("ASOBI_OPS_SECRET"), EnumSet.allOf(Feature.class), List.of());
    }
}
