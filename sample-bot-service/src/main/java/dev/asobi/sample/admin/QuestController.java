package dev.asobi.sample.admin;

import dev.asobi.sample.admin.Quests.Claim;
import dev.asobi.sample.admin.Quests.Reward;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.extension.AsobiExtensions;
import dev.asobi.spring.ops.AsobiOps;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.oauth2.server.resource.authentication.BearerTokenAuthentication;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Defines quests as the operator, and claims them as the caller. */
@RestController
@RequestMapping(path = "/admin", consumes = MediaType.APPLICATION_JSON_VALUE)
class QuestController {

    private final ObjectProvider<AsobiOps> ops;

    private final AsobiClientFactory clients;

    QuestController(ObjectProvider<AsobiOps> ops, AsobiClientFactory clients) {
        this.ops = ops;
        this.clients = clients;
    }

    @PostMapping("/quests")
    @ResponseStatus(HttpStatus.CREATED)
    Quest define(@RequestBody Quest quest) {
        require(StringUtils.hasText(quest.key()) && quest.goal() > 0, "Give a key, and a goal of at least 1");
        AsobiOps ops = this.ops.getIfAvailable();
        if (ops == null) {
            throw new ResponseStatusException(HttpStatus.NOT_IMPLEMENTED, "Set asobi.ops.secret to define quests");
        }
        return ops.action(HttpMethod.POST, "quests", "define", quest)
                .as(Definition.class)
                .defined();
    }

    @PostMapping("/claims")
    Reward claim(@RequestBody Claim claim, BearerTokenAuthentication caller) {
        require(StringUtils.hasText(claim.questKey()), "Give a questKey");
        return AsobiExtensions.bind(
                        Quests.class, this.clients.as(caller.getToken().getTokenValue()))
                .claim(claim);
    }

    private static void require(boolean condition, String advice) {
        if (!condition) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, advice);
        }
    }

    record Quest(String key, int goal) {}

    record Definition(Quest defined) {}
}
