package dev.asobi.spring.contract;

import dev.asobi.spring.test.EmbeddedAsobiServer;
import dev.asobi.spring.test.ExtensionRefusal;
import dev.asobi.spring.test.RpcCall;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The contract against the embedded server, which must support all of it. These tests mostly wait, so each wire has a class
 * and a server of its own, and Surefire runs the two side by side.
 */
abstract class EmbeddedContractTests extends ContractTests {

    private static final Set<String> CLAIMS = ConcurrentHashMap.newKeySet();

    static Server describe(EmbeddedAsobiServer server) {
        server.data().listing("sword", "gold", 30);
        return new Server(
                server.url(), "sesame", Set.of(), List.of("asobi.limits.logins=0", "asobi.limits.registrations=0"));
    }

    static Reward claim(RpcCall call) {
        String quest = call.params().path("quest_key").asString();
        if (!CLAIMS.add(call.playerId() + quest)) {
            throw new ExtensionRefusal(409, "quests.already_claimed", "Claimed before", Map.of("quest_key", quest));
        }
        Reward reward = new Reward(quest, 100);
        call.emit("quests.completed", reward);
        return reward;
    }
}
