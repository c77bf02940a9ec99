package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.time.Clock;
import tools.jackson.databind.JsonNode;

/** Reading, changing and erasing a profile. */
public final class PlayerRoutes {

    private static final String ID = "[0-9a-fA-F-]{36}";

    private final Accounts accounts;
    private final Clock clock;

    public PlayerRoutes(Accounts accounts, Clock clock) {
        this.accounts = accounts;
        this.clock = clock;
    }

    public void addTo(Router router) {
        router.player("GET", Router.API + "/players/" + ID, (request, caller) -> show(request));
        router.player("PUT", Router.API + "/players/" + ID, this::update);
        router.player("POST", Router.API + "/players/me/erase", this::erase);
    }

    private Reply show(Request request) {
        Account account = this.accounts.get(request.segmentFromEnd(0));
        if (account == null) {
            throw ErrorCode.PLAYER_NOT_FOUND.refusal();
        }
        return Reply.ok(account.profile());
    }

    private Reply update(Request request, Account caller) {
        JsonNode body = request.json();
        if (!body.isObject()) {
            return Reply.crash();
        }
        if (!caller.id.equals(request.segmentFromEnd(0))) {
            throw ErrorCode.FORBIDDEN.refusal();
        }
        Violations violations = new Violations();
        violations.length("display_name", body.path("display_name").stringValue(""), 0, 64);
        violations.length("metadata", body.path("metadata").toString(), 0, 16 * 1024);
        violations.refuseAs("errors");
        if (body.has("display_name")) {
            caller.displayName = Json.text(body, "display_name");
        }
        if (body.has("avatar_url")) {
            caller.avatarUrl = Json.text(body, "avatar_url");
        }
        if (body.has("metadata")) {
            caller.metadata = body.path("metadata");
        }
        caller.updatedAt = this.clock.instant();
        return Reply.ok(caller.profile());
    }

    private Reply erase(Request request, Account caller) {
        if (caller.password != null && !request.required("password").equals(caller.password)) {
            throw ErrorCode.CONFIRMATION_FAILED.refusal();
        }
        this.accounts.erase(caller);
        return Reply.ok(Json.object("deleted", true));
    }
}
