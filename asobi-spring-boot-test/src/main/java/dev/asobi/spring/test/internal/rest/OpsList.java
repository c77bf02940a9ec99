package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Request;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Filters, sorts and pages one of the operator's lists, as the request's query asks. */
final class OpsList {

    /** A longer filter is ignored. */
    private static final int MAX_FILTER_BYTES = 64;

    private static final long MAX_OFFSET = 100_000;

    private final Request request;

    private Stream<ObjectNode> rows;

    OpsList(Request request, Stream<ObjectNode> rows) {
        this.request = request;
        this.rows = rows;
    }

    /** Lets {@code q} search these columns, in any case. */
    OpsList search(String... columns) {
        String text = filter("q").toLowerCase(Locale.ROOT);
        this.rows = this.rows.filter((row) -> text.isEmpty()
                || Stream.of(columns)
                        .map((column) -> row.path(column).asString())
                        .anyMatch((value) -> !value.equals(Table.ABSENT)
                                && value.toLowerCase(Locale.ROOT).contains(text)));
        return this;
    }

    /** Lets the query give a value for each of these columns. */
    OpsList filters(String... columns) {
        for (String column : columns) {
            String value = filter(column);
            if (!value.isEmpty() && column.endsWith("_id") && !Table.isUuid(value)) {
                throw ErrorCode.INVALID_FILTER.refusal(Json.object("field", column));
            }
            this.rows = value.isEmpty() ? this.rows : this.rows.filter(Table.has(column, value));
        }
        return this;
    }

    /** Lets the query ask for true or false in a column. */
    OpsList flag(String column) {
        return filter(column).matches("true|false") ? filters(column) : this;
    }

    /** Returns the page of rows that have an {@code id}, by which the newest of a tie comes first. */
    ObjectNode page(String... sortable) {
        return page(Table.by("id").reversed(), sortable);
    }

    /** Returns the page. Unless the query names another, the first sortable column gives the order, descending. */
    ObjectNode page(Comparator<ObjectNode> ties, String... sortable) {
        List<ObjectNode> found =
                this.rows.sorted(order(List.of(sortable)).thenComparing(ties)).toList();
        long limit = Rows.limit(this.request);
        long wanted = this.request.query().containsKey("page")
                ? (this.request.number("page", 1, 1, 10_000) - 1) * limit
                : this.request.number("offset", 0, 0, MAX_OFFSET);
        long offset = Math.min(wanted, MAX_OFFSET) / limit * limit;
        ObjectNode body =
                Json.object("data", found.stream().skip(offset).limit(limit).toList());
        body.putObject("page").put("limit", limit).put("offset", offset).put("total", found.size());
        return body;
    }

    private Comparator<ObjectNode> order(List<String> sortable) {
        String field = this.request.query().getOrDefault("sort", "");
        if (field.isEmpty()) {
            return Table.by(sortable.get(0)).reversed();
        }
        if (!sortable.contains(field)) {
            throw ErrorCode.UNKNOWN_SORT_FIELD
                    .refusal(Json.object("field", field))
                    .with("field", field);
        }
        String order = this.request.query().getOrDefault("order", "");
        return switch (order.toLowerCase(Locale.ROOT)) {
            case "", "asc" -> Table.by(field);
            case "desc" -> Table.by(field).reversed();
            default ->
                throw ErrorCode.UNKNOWN_SORT_ORDER
                        .refusal(Json.object("order", order))
                        .with("order", order);
        };
    }

    private String filter(String name) {
        String value = this.request.query().getOrDefault(name, "");
        return (Json.utf8Length(value) <= MAX_FILTER_BYTES) ? value : "";
    }
}
