package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** What the player routes have in common in reading rows. */
final class Rows {

    private Rows() {}

    static Reply list(String name, Stream<ObjectNode> rows) {
        return Reply.ok(Json.object(name, rows.toList()));
    }

    /** Times count in whole seconds, and the rows of one second stay oldest first, as recorded. */
    static Reply newest(String name, Stream<ObjectNode> rows, String timeColumn, Request request) {
        return list(name, rows.sorted(Table.by(timeColumn).reversed()).limit(limit(request)));
    }

    static long limit(Request request) {
        return request.number("limit", 50, 1, 200);
    }

    static ObjectNode owned(Table table, String id, Account caller, ErrorCode notFound) {
        ObjectNode row = table.find(Table.uuid(id)).orElseThrow(notFound::refusal);
        ErrorCode.FORBIDDEN.throwIf(!Table.has("player_id", caller.id).test(row));
        return row;
    }
}
