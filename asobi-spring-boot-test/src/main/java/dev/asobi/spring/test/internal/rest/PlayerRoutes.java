package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.time.Clock;
import tools.jackson.databind.JsonNode;

/** Reading, changing and erasing a profile. */
public record PlayerRoutes(Accounts accounts, Clock clock) {

    private static final String ID = "[0-9a-fA-F-]{36}";

    public void addTo(Router router) {
        router.player("GET", "/players/" + ID, this::show);
        router.player("PUT", "/players/" + ID, this::update);
        router.player("POST", "/players/me/erase", this::erase);
    }

    private Reply show(Request request, Account caller) {
        Account account = this.accounts.get(request.segmentFromEnd(0));
        return Reply.ok(ErrorCode.PLAYER_NOT_FOUND.throwIfNull(account).profile());
    }

    private Reply update(Request request, Account caller) {
        JsonNode body = request.json();
        if (!body.isObject()) {
            return Reply.crash();
        }
        ErrorCode.FORBIDDEN.throwIf(!caller.id.equals(request.segmentFromEnd(0)));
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
        ErrorCode.CONFIRMATION_FAILED.throwIf(
                caller.password != null && !request.required("password").equals(caller.password));
        this.accounts.erase(caller);
        return Reply.ok(Json.object("deleted", true));
    }
}
