package dev.asobi.spring.slice;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.test.AutoConfigureAsobi;
import dev.asobi.spring.test.EmbeddedAsobi;
import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.RpcCall;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.ApplicationContext;

@JsonTest(properties = {"asobi.auth.username=slice", "asobi.auth.password=correct-horse", "asobi.auth.register=true"})
@AutoConfigureAsobi
@EmbeddedAsobi(virtualTime = true)
class AutoConfigureAsobiTests {

    @Test
    void aSliceGetsTheExtensionsAndTheOperatorPlaneButNoOtherComponent(
            @Autowired EmbeddedAsobiServer server, @Autowired ApplicationContext context) {
        server.rpc("quests.claim", RpcCall::params);
        assertThat(context.getBean(Quests.class).claim("daily")).containsEntry("quest_key", "daily");
        assertThat(context.getBeansOfType(AsobiOps.class)).hasSize(1);
        assertThat(context.getBeansOfType(Bystander.class)).isEmpty();
    }

    @Test
    void itImportsEveryAutoConfigurationOfOurs() {
        assertThat(ImportCandidates.load(AutoConfiguration.class, null).getCandidates())
                .filteredOn((name) -> name.startsWith("dev.asobi."))
                .isNotEmpty()
                .isSubsetOf(
                        ImportCandidates.load(AutoConfigureAsobi.class, null).getCandidates());
    }
}
