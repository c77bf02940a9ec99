package dev.asobi.spring.ops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.extension.AsobiMethod;
import dev.asobi.spring.http.HttpFixture;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.test.ExtensionRefusal;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.RequestMethod;

class OpsExtensionTests {

    @AutoClose
    private final HttpFixture fixture = new HttpFixture();

    private final QuestAdmin admin = this.fixture.ops().extension(QuestAdmin.class);

    @Test
    void aMethodPostsToTheActionOfItsName() {
        this.fixture.server.opsAction("POST", "quests", "define_quest", (params) -> params);
        assertThat(this.admin.defineQuest(new Quest("daily"))).isEqualTo(new Quest("daily"));
    }

    @Test
    void aGetSendsItsParametersAsTheQuery() {
        this.fixture.server.opsAction("GET", "quests", "summary", (params) -> params);
        assertThat(this.admin.find("daily quests", null)).isEqualTo(Map.of("name_filter", "daily quests"));
    }

    @Test
    void theExtensionsOwnRefusalIsAnRpcException() {
        this.fixture.server.opsAction("DELETE", "quests", "retire", (params) -> {
            throw new ExtensionRefusal(
                    404,
                    "quests.unknown",
                    "No such quest.",
                    Map.of("key", params.path("quest_key").asString()));
        });
        assertThatExceptionOfType(AsobiRpcException.class)
                .isThrownBy(() -> this.admin.retire("daily"))
                .satisfies((ex) -> {
                    assertThat(ex.code()).isEqualTo("quests.unknown");
                    assertThat(ex.details()).isEqualTo(Map.of("key", "daily"));
                });
    }

    @Test
    void anUndeclaredActionIsExplained() {
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> this.admin.retire("daily"))
                .withMessageContaining("no installed extension declares");
    }

    @Test
    void aMethodThatCannotWorkIsNamedWithTheReason() {
        @AsobiOpsExtension("quests")
        interface Async {
            CompletableFuture<Quest> define();
        }
        @AsobiOpsExtension("quests")
        interface Patch {
            @AsobiAction(method = RequestMethod.PATCH)
            void define();
        }
        @AsobiOpsExtension("quests")
        interface Query {
            @AsobiAction(method = RequestMethod.GET)
            Quest find(List<String> keys);
        }
        @AsobiOpsExtension("quests")
        interface Mixed {
            @AsobiMethod("define")
            void create();
        }
        Map.of(
                        Async.class,
                        "Async.define cannot call an extension: operator actions block",
                        Patch.class,
                        "no PATCH",
                        Query.class,
                        "cannot carry a List",
                        Mixed.class,
                        "named with @AsobiAction")
                .forEach((type, reason) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> this.fixture.ops().extension(type))
                        .withMessageContaining(reason));
    }

    record Quest(String questKey) {}

    @AsobiOpsExtension("quests")
    interface QuestAdmin {

        Quest defineQuest(Quest quest);

        @AsobiAction(value = "summary", method = RequestMethod.GET)
        Map<String, String> find(String nameFilter, @Nullable Integer top);

        @AsobiAction(method = RequestMethod.DELETE)
        void retire(String questKey);
    }
}
