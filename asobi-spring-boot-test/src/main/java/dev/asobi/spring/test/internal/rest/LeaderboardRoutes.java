package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Leaderboards;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reading a leaderboard, and submitting to one that is open to clients. */
public final class LeaderboardRoutes {

    private final Leaderboards boards;

    private final Clock clock;

    public LeaderboardRoutes(Leaderboards boards, Clock clock) {
        this.boards = boards;
        this.clock = clock;
    }

    public void addTo(Router router) {
        router.player(
                "GET",
                Router.API + "/leaderboards/*",
                (request, caller) ->
                        entries(this.boards.top(request.segmentFromEnd(0), request.number("limit", 100, 1, 100))));
        router.player(
                "GET",
                Router.API + "/leaderboards/*/around/*",
                (request, caller) -> entries(this.boards.around(
                        request.segmentFromEnd(2), request.segmentFromEnd(0), request.number("range", 5, 1, 50))));
        router.player("POST", Router.API + "/leaderboards/*", this::submit);
    }

    private Reply submit(Request request, Account caller) {
        String board = request.segmentFromEnd(0);
        JsonNode body = request.json();
        if (body.isObject() && !this.boards.isOpenToClients(board)) {
            throw ErrorCode.CLIENT_SUBMIT_DISABLED.refusal();
        }
        if (!body.has("score")) {
            return Reply.crash();
        }
        if (!this.boards.submit(board, caller.id, body.path("score").isNumber() ? body.path("score") : Json.tree(0))) {
            throw ErrorCode.LEADERBOARD_CAPACITY.refusal();
        }
        ObjectNode entry = this.boards.around(board, caller.id, 0).get(0);
        // The sub-score is echoed and not kept, and this one time has padded seconds.
        return Reply.ok(entry.put(
                        "updated_at",
                        this.clock.instant().truncatedTo(ChronoUnit.SECONDS).toString())
                .set("sub_score", body.has("sub_score") ? body.path("sub_score") : Json.tree(0))
                .without("id"));
    }

    private static Reply entries(List<ObjectNode> entries) {
        return Rows.list(
                "entries",
                entries.stream()
                        .map((entry) ->
                                entry.put("sub_score", 0).putNull("updated_at").without("id")));
    }
}
