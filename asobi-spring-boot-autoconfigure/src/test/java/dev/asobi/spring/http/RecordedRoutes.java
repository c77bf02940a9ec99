package dev.asobi.spring.http;

import static java.util.Objects.requireNonNull;

import dev.asobi.spring.http.players.ProfileUpdate;
import dev.asobi.spring.http.social.Friendship;
import dev.asobi.spring.http.social.GroupSettings;
import dev.asobi.spring.http.storage.StorageObject.Permission;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.GuestPurge;
import dev.asobi.spring.ops.OpsList;
import dev.asobi.spring.ops.OpsPage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;

/** For each route, the typed call that makes a recorded request, and the part of the reply that it returns. */
final class RecordedRoutes {

    private final List<Route> routes = new ArrayList<>();

    RecordedRoutes(AsobiApi api, AsobiOps ops) {
        play(api);
        trade(api);
        socialise(api);
        store(api);
        operate(ops);
    }

    List<Route> all() {
        return this.routes;
    }

    Optional<Route> of(Exchange exchange) {
        return this.routes.stream()
                .filter((route) -> exchange.route().matches(route.pattern().replace("*", "[^/]+")))
                .findFirst();
    }

    private void play(AsobiApi api) {
        value("GET /players/*", "", (x) -> api.players().get(x.segment(1)));
        value("PUT /players/*", "", (x) -> api.players().update(x.segment(1), profile(x)));
        value(
                "GET /worlds",
                "/worlds",
                (x) -> x.query().isEmpty()
                        ? api.worlds().list()
                        : api.worlds().list(x.query("mode"), x.flag("has_capacity")));
        value("GET /worlds/*", "", (x) -> api.worlds().get(x.segment(1)));
        value("POST /worlds", "", (x) -> api.worlds().create(x.text("mode")));
        value(
                "GET /matches/live",
                "/matches",
                (x) -> x.query().isEmpty()
                        ? api.matches().live()
                        : api.matches().live(x.query("mode"), x.flag("has_capacity"), x.flag("joinable")));
        value(
                "GET /matches",
                "/matches",
                (x) -> api.matches().history(x.query("mode"), x.query("status"), x.number("limit")));
        value("GET /matches/*", "", (x) -> api.matches().get(x.segment(1)));
        value("GET /matches/*/votes", "/votes", (x) -> api.votes().ofMatch(x.segment(1)));
        value("GET /votes/*", "", (x) -> api.votes().get(x.segment(1)));
        value(
                "POST /matchmaker",
                "",
                (x) -> x.body().has("properties")
                        ? api.matchmaker().queue(x.text("mode"), x.value("properties"))
                        : api.matchmaker().queue(x.text("mode")));
        value("GET /matchmaker/*", "", (x) -> api.matchmaker().get(x.segment(1)));
        nothing("DELETE /matchmaker/*", (x) -> api.matchmaker().cancel(x.segment(1)));
        value(
                "GET /leaderboards/*",
                "/entries",
                (x) -> x.query().isEmpty()
                        ? api.leaderboards().top(x.segment(1))
                        : api.leaderboards().top(x.segment(1), x.number("limit")));
        value(
                "GET /leaderboards/*/around/*",
                "/entries",
                (x) -> api.leaderboards().around(x.segment(1), x.segment(3), x.number("range")));
        value(
                "POST /leaderboards/*",
                "",
                (x) -> api.leaderboards().submit(x.segment(1), x.integer("score"), (long) x.integer("sub_score")));
        value(
                "GET /tournaments",
                "/tournaments",
                (x) -> x.query().isEmpty()
                        ? api.tournaments().list()
                        : api.tournaments().list(x.query("status"), x.number("limit")));
        value("GET /tournaments/*", "", (x) -> api.tournaments().get(x.segment(1)));
        nothing("POST /tournaments/*/join", (x) -> api.tournaments().join(x.segment(1)));
        value("POST /rpc/*", "/payload/result", (x) -> api.rpc(x.segment(1), x.value("params")));
    }

    private void trade(AsobiApi api) {
        value("GET /wallets", "/wallets", (x) -> api.economy().wallets());
        value(
                "GET /wallets/*/history",
                "/transactions",
                (x) -> x.query().isEmpty()
                        ? api.economy().history(x.segment(1))
                        : api.economy().history(x.segment(1), x.number("limit")));
        value(
                "GET /store",
                "/listings",
                (x) -> x.query().isEmpty()
                        ? api.economy().store()
                        : api.economy().store(x.query("currency")));
        value("POST /store/purchase", "/item", (x) -> api.economy().purchase(x.text("listing_id")));
        value(
                "GET /inventory",
                "/items",
                (x) -> x.query().isEmpty()
                        ? api.inventory().list()
                        : api.inventory().list(x.number("limit")));
        value(
                "POST /inventory/consume",
                "/remaining_quantity",
                (x) -> api.inventory().consume(x.text("item_id"), x.integer("quantity")));
        value("POST /iap/apple", "", (x) -> api.purchases().verifyApple(x.text("signed_transaction")));
        value(
                "POST /iap/google",
                "",
                (x) -> api.purchases().verifyGoogle(x.text("product_id"), x.text("purchase_token")));
    }

    private void socialise(AsobiApi api) {
        value(
                "GET /friends",
                "/friends",
                (x) -> x.query().isEmpty()
                        ? api.friends().list()
                        : api.friends().list(constant(Friendship.Status.class, x.query("status")), x.number("limit")));
        value("POST /friends", "", (x) -> api.friends().request(x.text("friend_id")));
        value(
                "PUT /friends/*",
                "",
                (x) -> api.friends().respond(x.segment(1), constant(Friendship.Status.class, x.text("status"))));
        nothing("DELETE /friends/*", (x) -> api.friends().remove(x.segment(1)));
        value(
                "POST /groups",
                "",
                (x) -> (x.body().size() == 1)
                        ? api.groups().create(x.text("name"))
                        : api.groups().create(x.text("name"), settings(x)));
        value("GET /groups/*", "", (x) -> api.groups().get(x.segment(1)));
        value(
                "PUT /groups/*",
                "",
                (x) -> api.groups()
                        .update(x.segment(1), x.body().has("name") ? settings(x).name(x.text("name")) : settings(x)));
        nothing("POST /groups/*/join", (x) -> api.groups().join(x.segment(1)));
        nothing("POST /groups/*/leave", (x) -> api.groups().leave(x.segment(1)));
        value("GET /groups/*/members", "/members", (x) -> api.groups().members(x.segment(1)));
        value(
                "PUT /groups/*/members/*/role",
                "",
                (x) -> api.groups().setRole(x.segment(1), x.segment(3), x.text("role")));
        nothing("DELETE /groups/*/members/*", (x) -> api.groups().kick(x.segment(1), x.segment(3)));
        value(
                "GET /notifications",
                "/notifications",
                (x) -> x.query().isEmpty()
                        ? api.notifications().list()
                        : api.notifications().list(x.flag("read"), x.number("limit")));
        value("PUT /notifications/*/read", "", (x) -> api.notifications().markRead(x.segment(1)));
        nothing("DELETE /notifications/*", (x) -> api.notifications().delete(x.segment(1)));
        value(
                "GET /chat/*/history",
                "/messages",
                (x) -> x.query().isEmpty()
                        ? api.chat().history(x.segment(1))
                        : api.chat().history(x.segment(1), x.number("limit")));
        value("POST /dm", "/channel_id", (x) -> api.directMessages().send(x.text("recipient_id"), x.text("content")));
        value(
                "GET /dm/*/history",
                "/messages",
                (x) -> x.query().isEmpty()
                        ? api.directMessages().recent(x.segment(1))
                        : api.directMessages().recent(x.segment(1), x.number("limit")));
    }

    private void store(AsobiApi api) {
        value("GET /saves", "/saves", (x) -> api.saves().list());
        value("GET /saves/*", "", (x) -> api.saves().get(x.segment(1)));
        value(
                "PUT /saves/*",
                "",
                (x) -> x.body().has("version")
                        ? api.saves().put(x.segment(1), x.value("data"), x.integer("version"))
                        : api.saves().put(x.segment(1), x.value("data")));
        value(
                "GET /storage/*",
                "/objects",
                (x) -> x.query().isEmpty()
                        ? api.storage().list(x.segment(1))
                        : api.storage().list(x.segment(1), x.number("limit")));
        value("GET /storage/*/*", "", (x) -> api.storage().get(x.segment(1), x.segment(2)));
        value(
                "PUT /storage/*/*",
                "",
                (x) -> (x.body().size() == 1)
                        ? api.storage().put(x.segment(1), x.segment(2), x.value("value"))
                        : api.storage()
                                .put(
                                        x.segment(1),
                                        x.segment(2),
                                        x.value("value"),
                                        permission(x, "read_perm"),
                                        permission(x, "write_perm")));
        nothing("DELETE /storage/*/*", (x) -> api.storage().delete(x.segment(1), x.segment(2)));
    }

    private void operate(AsobiOps ops) {
        value("GET /ops/stats", "/data", (x) -> ops.stats());
        value("GET /ops/features", "/data", (x) -> ops.features());
        list("GET /ops/players", (x) -> ops.players());
        value("GET /ops/players/*", "/data", (x) -> ops.player(x.segment(2)));
        value("GET /ops/players/*/export", "/data", (x) -> ops.exportPlayer(x.segment(2)));
        nothing("POST /ops/players/*/erase", (x) -> ops.erasePlayer(x.segment(2), x.text("username")));
        value("POST /ops/players/guests/purge", "/data", (x) -> purge(ops, x));
        list("GET /ops/matches", (x) -> ops.matches());
        value("GET /ops/matches/*", "/data", (x) -> ops.match(x.segment(2)));
        list("GET /ops/matchmaker", (x) -> ops.matchmakerQueues());
        list("GET /ops/leaderboards", (x) -> ops.leaderboards());
        list("GET /ops/leaderboards/*/entries", (x) -> ops.leaderboardEntries(x.segment(2)));
        list("GET /ops/economy/items", (x) -> ops.items());
        value("GET /ops/economy/items/*", "/data", (x) -> ops.item(x.segment(3)));
        list("GET /ops/economy/listings", (x) -> ops.listings());
        value("GET /ops/economy/listings/*", "/data", (x) -> ops.listing(x.segment(3)));
        list("GET /ops/chat/channels", (x) -> ops.chatChannels());
        list("GET /ops/chat/channels/*/messages", (x) -> ops.chatMessages(x.segment(3)));
        list("GET /ops/tournaments", (x) -> ops.tournaments());
        value("GET /ops/tournaments/*", "/data", (x) -> ops.tournament(x.segment(2)));
        list("GET /ops/notifications", (x) -> ops.notifications());
        value(
                "(GET|POST|PUT|DELETE) /ops/ext/*/*",
                "",
                (x) -> ops.action(
                        HttpMethod.valueOf(x.method()),
                        x.segment(2),
                        x.segment(3),
                        x.body().isNull() ? x.query() : x.body()));
    }

    private static GuestPurge purge(AsobiOps ops, Exchange x) {
        Duration inactive = Duration.ofSeconds(x.integer("inactive_for_seconds"));
        if (x.body().has("dry_run")) {
            return ops.previewGuestPurge(inactive);
        }
        return x.body().has("limit")
                ? ops.purgeGuests(inactive, x.integer("confirm_count"), x.integer("limit"))
                : ops.purgeGuests(inactive, x.integer("confirm_count"));
    }

    private static OpsPage<?> page(OpsList<?> whole, Exchange x) {
        OpsList<?> list = whole;
        for (Map.Entry<String, String> entry : x.query().entrySet()) {
            list = switch (entry.getKey()) {
                case "q" -> list.search(entry.getValue());
                case "sort" ->
                    "desc".equals(x.query("order"))
                            ? list.sortByDescending(entry.getValue())
                            : list.sortBy(entry.getValue());
                case "order", "limit", "page" -> list;
                default -> list.where(entry.getKey(), entry.getValue());
            };
        }
        Integer limit = x.number("limit");
        return (limit != null) ? list.page(Objects.requireNonNullElse(x.number("page"), 1), limit) : list.page();
    }

    private static ProfileUpdate profile(Exchange x) {
        ProfileUpdate update = ProfileUpdate.create();
        update = x.body().has("display_name") ? update.displayName(x.text("display_name")) : update;
        update = x.body().has("avatar_url")
                ? update.avatarUrl(x.body().get("avatar_url").stringValue(null))
                : update;
        return x.body().has("metadata") ? update.metadata(x.value("metadata")) : update;
    }

    private static GroupSettings settings(Exchange x) {
        GroupSettings settings = GroupSettings.create();
        settings = x.body().has("description") ? settings.description(x.text("description")) : settings;
        settings = x.body().has("max_members") ? settings.maxMembers(x.integer("max_members")) : settings;
        return x.body().has("open") ? settings.open(x.body().get("open").booleanValue()) : settings;
    }

    private static @Nullable Permission permission(Exchange x, String field) {
        return x.body().has(field) ? constant(Permission.class, x.text(field)) : null;
    }

    private static <E extends Enum<E>> E constant(Class<E> type, @Nullable String name) {
        return Enum.valueOf(type, requireNonNull(name).toUpperCase(Locale.ROOT));
    }

    private void value(String pattern, String pointer, Function<Exchange, Object> call) {
        this.routes.add(new Route(pattern, pointer, call));
    }

    private void list(String pattern, Function<Exchange, OpsList<?>> list) {
        value(pattern, "", (x) -> page(list.apply(x), x));
    }

    private void nothing(String pattern, Consumer<Exchange> call) {
        this.routes.add(new Route(pattern, null, (x) -> {
            call.accept(x);
            return x;
        }));
    }

    /** A route's call; the pointer is null if it returns nothing. */
    record Route(String pattern, @Nullable String pointer, Function<Exchange, Object> call) {}
}
