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
public record LeaderboardRoutes(Leaderboards boards, Clock clock) {

    public void addTo(Router router) {
        router.player(
                "GET",
                "/leaderboards/*",
                (request, caller) ->
                        entries(this.boards.top(request.segmentFromEnd(0), request.number("limit", 100, 1, 100))));
        router.player(
                "GET",
                "/leaderboards/*/around/*",
                (request, caller) -> entries(this.boards.around(
                        request.segmentFromEnd(2), request.segmentFromEnd(0), request.number("range", 5, 1, 50))));
        router.player("POST", "/leaderboards/*", this::submit);
    }

    private Reply submit(Request request, Account caller) {
        String board = request.segmentFromEnd(0);
        JsonNode body = request.json();
        ErrorCode.CLIENT_SUBMIT_DISABLED.throwIf(body.isObject() && !this.boards.isOpenToClients(board));
        if (!body.has("score")) {
            return Reply.crash();
        }
        ErrorCode.LEADERBOARD_CAPACITY.throwIf(!this.boards.submit(
                board, caller.id, body.path("score").isNumber() ? body.path("score") : Json.tree(0)));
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
