package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.match.Matchmaker;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operator's routes for statistics, players and extensions. */
public final class OpsRoutes {

    private static final String OPS = Router.API + "/ops";

    private static final Map<String, Comparator<Account>> SORTS = Map.of(
            "id", Comparator.comparing(account -> account.id),
            "username", Comparator.comparing(account -> account.username),
            "display_name", Comparator.comparing(account -> String.valueOf(account.displayName)),
            "inserted_at", Comparator.comparing(account -> account.insertedAt),
            "updated_at", Comparator.comparing(account -> account.updatedAt));

    private static final Map<String, Comparator<ObjectNode>> QUEUE_SORTS = Map.of(
            "mode", Comparator.comparing(row -> row.path("mode").asString()),
            "waiting", Comparator.comparing(row -> row.path("waiting").asLong()),
            "oldest_wait_ms",
                    Comparator.comparing(row -> row.path("oldest_wait_ms").asLong()),
            "average_wait_ms",
                    Comparator.comparing(row -> row.path("average_wait_ms").asLong()));

    private final @Nullable String opsSecret;
    private final Accounts accounts;
    private final Sessions sessions;
    private final Matchmaker matchmaker;
    private final Extensions extensions;
    private final Timers timers;

    public OpsRoutes(
            @Nullable String opsSecret,
            Accounts accounts,
            Sessions sessions,
            Matchmaker matchmaker,
            Extensions extensions,
            Timers timers) {
        this.opsSecret = opsSecret;
        this.accounts = accounts;
        this.sessions = sessions;
        this.matchmaker = matchmaker;
        this.extensions = extensions;
        this.timers = timers;
    }

    public void addTo(Router router) {
        router.open("GET", OPS + "/stats", guarded(request -> Reply.ok(Json.object("data", stats()))));
        router.open("GET", OPS + "/matchmaker", guarded(request -> queues(request.query())));
        router.open("GET", OPS + "/players", guarded(request -> players(request.query())));
        router.open(
                "GET",
                OPS + "/players/*",
                guarded(request -> Reply.ok(
                        Json.object("data", player(request.segmentFromEnd(0)).profile()))));
        router.open("POST", OPS + "/players/*/erase", guarded(this::erase));
        for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
            router.async(method, OPS + "/ext/*/*", guarded(this::action));
        }
    }

    private <T> Function<Request, T> guarded(Function<Request, T> handler) {
        return request -> {
            String secret = this.opsSecret;
            if (secret == null || !secret.equals(request.bearer())) {
                throw ErrorCode.FORBIDDEN.refusal();
            }
            return handler.apply(request);
        };
    }

    /** The JVM's figures stand in for those of the Erlang VM. */
    private ObjectNode stats() {
        Runtime runtime = Runtime.getRuntime();
        return Json.object()
                .put("node", "embedded@localhost")
                .put("online_players", this.sessions.playerIds().size())
                .put("uptime_ms", this.timers.now())
                .put("scheduler_count", runtime.availableProcessors())
                .put("process_count", Thread.activeCount())
                .put("memory_total", runtime.totalMemory() - runtime.freeMemory());
    }

    private Reply players(Map<String, String> query) {
        String text = query.getOrDefault("q", "").toLowerCase(Locale.ROOT);
        String guest = query.get("guest");
        List<Account> found = this.accounts.all().stream()
                .filter(account -> (account.username + "\n" + Objects.toString(account.displayName, ""))
                        .toLowerCase(Locale.ROOT)
                        .contains(text))
                .filter(account -> guest == null || account.isGuest() == Boolean.parseBoolean(guest))
                .sorted(order(query, SORTS, "inserted_at"))
                .toList();
        return Reply.ok(page(found, Account::profile, query));
    }

    private Reply queues(Map<String, String> query) {

        List<ObjectNode> rows = this.matchmaker.queues().stream()
                .sorted(order(query, QUEUE_SORTS, "waiting"))
                .toList();
        return Reply.ok(page(rows, row -> row, query).set("queue", this.matchmaker.totals()));
    }

    private static <T> ObjectNode page(List<T> found, Function<T, JsonNode> row, Map<String, String> query) {
        long limit = Math.max(1, Math.min(200, number(query, "limit", 50)));
        long page = Math.max(1, number(query, "page", number(query, "offset", 0) / limit + 1));
        long offset = (page - 1) * limit;
        ObjectNode body = Json.object(
                "data", found.stream().skip(offset).limit(limit).map(row).toList());
        body.putObject("page").put("limit", limit).put("offset", offset).put("total", found.size());
        return body;
    }

    private static <T> Comparator<T> order(
            Map<String, String> query, Map<String, Comparator<T>> sorts, String byDefault) {
        String field = query.getOrDefault("sort", byDefault);
        Comparator<T> ascending = sorts.get(field);
        if (ascending == null) {
            throw ErrorCode.UNKNOWN_SORT_FIELD
                    .refusal(Json.object("field", field))
                    .with("field", field);
        }
        String order = query.getOrDefault("order", query.containsKey("sort") ? "asc" : "desc");
        return switch (order) {
            case "asc" -> ascending;
            case "desc" -> ascending.reversed();
            default ->
                throw ErrorCode.UNKNOWN_SORT_ORDER
                        .refusal(Json.object("order", order))
                        .with("order", order);
        };
    }

    private static long number(Map<String, String> query, String name, long fallback) {
        String value = query.getOrDefault(name, "");
        return value.matches("-?\\d{1,9}") ? Long.parseLong(value) : fallback;
    }

    private Account player(String id) {
        if (!id.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
            throw ErrorCode.OPS_INVALID_ID.refusal();
        }
        Account account = this.accounts.get(id);
        if (account == null) {
            throw ErrorCode.OPS_NOT_FOUND.refusal();
        }
        return account;
    }

    private Reply erase(Request request) {
        Account account = player(request.segmentFromEnd(1));
        String username = Json.text(request.json(), "username");
        if (!account.username.equals(username)) {
            throw ((username == null) ? ErrorCode.CONFIRMATION_REQUIRED : ErrorCode.CONFIRMATION_MISMATCH).refusal();
        }
        this.accounts.erase(account);
        return Reply.json(
                201, Json.object("data", Json.object("player_id", account.id).put("erased", true)));
    }

    private CompletableFuture<Reply> action(Request request) {
        JsonNode params = request.json().isObject() ? request.json() : Json.tree(request.query());
        int success = request.method().equals("POST") ? 201 : 200;
        return this.extensions
                .act(request.method(), request.segmentFromEnd(1), request.segmentFromEnd(0), params)
                .thenApply(outcome -> Reply.json(outcome.ok() ? success : outcome.status(), outcome.body()));
    }
}
