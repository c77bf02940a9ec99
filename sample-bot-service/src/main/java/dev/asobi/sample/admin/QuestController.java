package dev.asobi.sample.admin;

import dev.asobi.sample.admin.Quests.Claim;
import dev.asobi.sample.admin.Quests.Reward;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.extension.AsobiExtensions;
import dev.asobi.spring.fleet.AsobiFleets;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.protocol.AsobiException;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Defines quests as the operator, and claims them as a bot. */
@RestController
@RequestMapping(path = "/admin", consumes = MediaType.APPLICATION_JSON_VALUE)
class QuestController {

    private final ObjectProvider<AsobiOps> ops;

    private final AsobiFleets fleets;

    QuestController(ObjectProvider<AsobiOps> ops, AsobiFleets fleets) {
        this.ops = ops;
        this.fleets = fleets;
    }

    @PostMapping("/quests")
    @ResponseStatus(HttpStatus.CREATED)
    Quest define(@RequestBody Quest quest) {
        require(StringUtils.hasText(quest.key()) && quest.goal() > 0, "Give a key, and a goal of at least 1");
        AsobiOps ops = this.ops.getIfAvailable();
        if (ops == null) {
            throw new ResponseStatusException(HttpStatus.NOT_IMPLEMENTED, "Set asobi.ops.secret to define quests");
        }
        try {
            return ops.action(HttpMethod.POST, "quests", "define", quest)
                    .as(Definition.class)
                    .defined();
        } catch (AsobiException ex) {
            if (!ex.code().equals("forbidden")) {
                throw ex;
            }
            // An unknown action is refused just as a wrong secret is. Only the latter fails this call too.
            ops.stats();
            throw QuestErrors.noExtension();
        }
    }

    @PostMapping("/claims")
    Reward claim(@RequestBody BotClaim claim) {
        require(StringUtils.hasText(claim.bot()) && StringUtils.hasText(claim.quest()), "Give a bot and a quest");
        return AsobiExtensions.bind(Quests.class, bot(claim.bot())).claim(new Claim(claim.quest()));
    }

    private AsobiClient bot(String name) {
        return this.fleets.all().stream()
                .flatMap((fleet) -> fleet.bots().stream())
                .filter((bot) -> bot.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "This process runs no such bot. /actuator/asobi lists them"));
    }

    private static void require(boolean condition, String advice) {
        if (!condition) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, advice);
        }
    }

    record Quest(String key, int goal) {}

    record Definition(Quest defined) {}

    /** A bot's name, such as {@code wolves-0}, and a quest's key. */
    record BotClaim(String bot, String quest) {}
}
