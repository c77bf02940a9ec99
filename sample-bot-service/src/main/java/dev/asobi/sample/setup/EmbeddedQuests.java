package dev.asobi.sample.setup;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ExtensionRefusal;
import dev.asobi.spring.test.RpcCall;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/** The embedded server's {@code quests} extension. Any player can claim any key, once. */
@Component
final class EmbeddedQuests {

    private static final int REWARD = 100;

    private final Set<List<String>> claims = ConcurrentHashMap.newKeySet();

    EmbeddedQuests(ObjectProvider<EmbeddedAsobiServer> server) {
        server.ifAvailable(this::installIn);
    }

    private void installIn(EmbeddedAsobiServer server) {
        server.opsAction("POST", "quests", "define", (quest) -> Map.of("defined", quest));
        server.rpc("quests.claim", this::claim);
    }

    private Object claim(RpcCall call) {
        String key = call.params().required("quest_key").asString();
        if (!this.claims.add(List.of(call.playerId(), key))) {
            throw new ExtensionRefusal(409, "quests.already_claimed", "Already claimed.", Map.of("quest_key", key));
        }
        return Map.of("quest_key", key, "reward", REWARD);
    }
}
