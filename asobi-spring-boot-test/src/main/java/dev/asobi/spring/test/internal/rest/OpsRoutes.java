package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.match.Matchmaker;
import dev.asobi.spring.test.internal.net.Chat;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import dev.asobi.spring.test.internal.net.Sessions;
import dev.asobi.spring.test.internal.time.Timers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The operator's routes for statistics, players, their data and extensions. */
public record OpsRoutes(
        @Nullable String opsSecret,
        Accounts accounts,
        Sessions sessions,
        Matchmaker matchmaker,
        Extensions extensions,
        Timers timers,
        Database database,
        Chat chat) {

    private static final String OPS = Router.API + "/ops";

    public void addTo(Router router) {
        Database data = this.database;
        Map<String, Function<Request, ObjectNode>> reads = new LinkedHashMap<>();
        reads.put("/stats", request -> Json.object("data", stats()));
        reads.put(
                "/matchmaker",
                request -> new OpsList(request, this.matchmaker.queues().stream())
                        .page(Table.by("mode"), "waiting", "mode", "oldest_wait_ms", "average_wait_ms")
                        .set("queue", this.matchmaker.totals()));
        reads.put("/players", this::players);
        reads.put(
                "/players/*",
                request -> Json.object("data", player(request.segmentFromEnd(0)).profile()));
        reads.put("/players/*/export", request -> Json.object("data", export(player(request.segmentFromEnd(1)))));
        reads.put(
                "/economy/items",
                request -> new OpsList(request, data.itemDefinitions.all())
                        .search("slug", "name")
                        .filters("category", "rarity")
                        .page("inserted_at", "id", "slug", "name", "category", "rarity", "updated_at"));
        reads.put("/economy/items/*", request -> row(data.itemDefinitions, request));
        reads.put(
                "/economy/listings",
                request -> new OpsList(request, data.listings.all())
                        .filters("item_def_id", "currency")
                        .flag("active")
                        .page("id", "item_def_id", "currency", "price", "active", "valid_from", "valid_until"));
        reads.put("/economy/listings/*", request -> row(data.listings, request));
        reads.put(
                "/leaderboards",
                request -> new OpsList(request, data.leaderboards.summaries())
                        .search("board_id")
                        .page(Table.by("board_id"), "entries", "board_id", "top_score", "updated_at"));
        reads.put(
                "/leaderboards/*/entries",
                request -> new OpsList(request, data.leaderboards.stored(request.segmentFromEnd(1)).stream())
                        .page(Table.by("player_id"), "score", "id", "player_id", "sub_score", "updated_at"));
        reads.put(
                "/notifications",
                request -> new OpsList(request, data.notifications.all())
                        .search("subject")
                        .filters("player_id", "type")
                        .flag("read")
                        .page("sent_at", "id", "player_id", "type", "subject", "read"));
        reads.put(
                "/chat/channels",
                request -> new OpsList(request, this.chat.summaries())
                        .search("channel_id")
                        .page(Table.by("channel_id"), "members", "channel_id"));
        reads.put("/chat/channels/*/messages", this::messages);
        reads.forEach((path, read) -> router.open("GET", OPS + path, guarded(read.andThen(Reply::ok))));
        router.open("POST", OPS + "/players/*/erase", guarded(this::erase));
        for (String method : List.of("GET", "POST", "PUT", "DELETE")) {
            router.async(method, OPS + "/ext/*/*", guarded(this::action));
        }
    }

    private <T> Function<Request, T> guarded(Function<Request, T> handler) {
        return request -> {
            ErrorCode.FORBIDDEN.throwIf(this.opsSecret == null || !this.opsSecret.equals(request.bearer()));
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

    private ObjectNode players(Request request) {
        String guest = request.query().getOrDefault("guest", "");
        Stream<ObjectNode> profiles = this.accounts.all().stream()
                .filter(account -> !guest.matches("true|false") || account.isGuest() == Boolean.parseBoolean(guest))
                .map(Account::profile);
        return new OpsList(request, profiles)
                .search("username", "display_name")
                .page("inserted_at", "id", "username", "display_name", "updated_at");
    }

    private ObjectNode messages(Request request) {
        Stream<ObjectNode> messages = this.database
                .messages
                .where("channel_id", request.segmentFromEnd(1))
                .map(message -> message.deepCopy().without("metadata"));
        return new OpsList(request, messages)
                .search("content")
                .filters("sender_id", "channel_type")
                .page("sent_at", "id", "channel_type", "sender_id");
    }

    /** Leaves out what the real server would have rows for and this one has not, such as tokens and match records. */
    private ObjectNode export(Account account) {
        ObjectNode export =
                this.database.export(account.id).set("player", account.profile().put("banned_at", Table.ABSENT));
        List.of("friendships", "group_memberships", "groups_created", "iap_transactions")
                .forEach(export::putArray);
        return export;
    }

    private static ObjectNode row(Table table, Request request) {
        return Json.object(
                "data", table.find(validId(request.segmentFromEnd(0))).orElseThrow(ErrorCode.OPS_NOT_FOUND::refusal));
    }

    private Account player(String id) {
        return ErrorCode.OPS_NOT_FOUND.throwIfNull(this.accounts.get(validId(id)));
    }

    private static String validId(String id) {
        ErrorCode.OPS_INVALID_ID.throwIf(!Table.isUuid(id));
        return id;
    }

    private Reply erase(Request request) {
        Account account = player(request.segmentFromEnd(1));
        String username = ErrorCode.CONFIRMATION_REQUIRED.throwIfNull(Json.text(request.json(), "username"));
        ErrorCode.CONFIRMATION_MISMATCH.throwIf(!account.username.equals(username));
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

    @Override
    public String toString() {
        return "OpsRoutes[secret hidden]";
    }
}
