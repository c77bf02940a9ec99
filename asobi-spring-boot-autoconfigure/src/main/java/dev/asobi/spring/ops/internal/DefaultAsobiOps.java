package dev.asobi.spring.ops.internal;

import static dev.asobi.spring.ops.internal.DefaultOpsList.SEARCH;

import dev.asobi.spring.extension.AsobiMethod;
import dev.asobi.spring.extension.internal.ExtensionMethod;
import dev.asobi.spring.extension.internal.InterfaceProxies;
import dev.asobi.spring.http.chat.StoredMessage;
import dev.asobi.spring.http.economy.StoreListing;
import dev.asobi.spring.http.internal.AsobiHttp;
import dev.asobi.spring.http.internal.JsonReply;
import dev.asobi.spring.http.leaderboards.LeaderboardEntry;
import dev.asobi.spring.http.leaderboards.Tournament;
import dev.asobi.spring.http.matches.MatchRecord;
import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.http.social.Notification;
import dev.asobi.spring.ops.AsobiAction;
import dev.asobi.spring.ops.AsobiOps;
import dev.asobi.spring.ops.AsobiOpsExtension;
import dev.asobi.spring.ops.ChannelSummary;
import dev.asobi.spring.ops.GuestPurge;
import dev.asobi.spring.ops.ItemDefinition;
import dev.asobi.spring.ops.LeaderboardSummary;
import dev.asobi.spring.ops.ModeQueue;
import dev.asobi.spring.ops.OpsList;
import dev.asobi.spring.ops.QueueTotals;
import dev.asobi.spring.ops.ServerFeatures;
import dev.asobi.spring.ops.ServerStats;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.support.internal.logging.LogText;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.http.HttpMethod;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.RequestMethod;
import tools.jackson.databind.node.ObjectNode;

/** The operator routes of one server. */
public final class DefaultAsobiOps implements AsobiOps {

    private static final Set<RequestMethod> ACTION_METHODS =
            Set.of(RequestMethod.GET, RequestMethod.POST, RequestMethod.PUT, RequestMethod.DELETE);

    private final OpsRequest root;

    public DefaultAsobiOps(AsobiHttp http, OpsAccess access) {
        this.root = new OpsRequest(http.authorized(access), http.bodies(), access, "", Map.of());
    }

    @Override
    public ServerStats stats() {
        return route("/stats").get(ServerStats.class);
    }

    @Override
    public ServerFeatures features() {
        return route("/features").get(ServerFeatures.class);
    }

    @Override
    public OpsList<Player> players() {
        return list(route("/players"), Player.class, Player::id, SEARCH, "guest");
    }

    @Override
    public Player player(String playerId) {
        return route("/players/{playerId}", playerId).get(Player.class);
    }

    @Override
    public GameData exportPlayer(String playerId) {
        return route("/players/{playerId}/export", playerId).get(GameData.class);
    }

    @Override
    public void erasePlayer(String playerId, String confirmUsername) {
        Assert.notNull(confirmUsername, "'confirmUsername' must not be null");
        route("/players/{playerId}/erase", playerId).post(Map.of("username", confirmUsername), GameData.class);
    }

    @Override
    public GuestPurge previewGuestPurge(Duration inactiveFor) {
        return purge(inactiveFor, Map.of("dry_run", true));
    }

    @Override
    public GuestPurge purgeGuests(Duration inactiveFor, int confirmCount) {
        return purge(inactiveFor, Map.of("confirm_count", confirmCount));
    }

    @Override
    public GuestPurge purgeGuests(Duration inactiveFor, int confirmCount, int limit) {
        Assert.isTrue(limit >= 1, "'limit' must be at least 1");
        return purge(inactiveFor, Map.of("confirm_count", confirmCount, "limit", limit));
    }

    private GuestPurge purge(Duration inactiveFor, Map<String, Object> confirmation) {
        // Rounded down, a fraction would reach guests that the caller meant to keep, and 0 reaches all.
        Assert.isTrue(!inactiveFor.isNegative(), "'inactiveFor' must not be negative");
        Map<String, Object> body = new LinkedHashMap<>(confirmation);
        body.put("inactive_for_seconds", inactiveFor.toSeconds() + ((inactiveFor.getNano() > 0) ? 1 : 0));
        return route("/players/guests/purge").post(body, GuestPurge.class);
    }

    @Override
    public OpsList<MatchRecord> matches() {
        return list(route("/matches"), MatchRecord.class, MatchRecord::id, SEARCH, "mode", "status");
    }

    @Override
    public MatchRecord match(String matchId) {
        return route("/matches/{matchId}", matchId).get(MatchRecord.class);
    }

    @Override
    public OpsList<ModeQueue> matchmakerQueues() {
        return list(route("/matchmaker"), ModeQueue.class, ModeQueue::mode);
    }

    @Override
    public QueueTotals matchmakerTotals() {
        return this.root.bodies().read(route("/matchmaker").send(HttpMethod.GET, null), "/queue", QueueTotals.class);
    }

    @Override
    public OpsList<LeaderboardSummary> leaderboards() {
        return list(route("/leaderboards"), LeaderboardSummary.class, LeaderboardSummary::boardId, SEARCH);
    }

    @Override
    public OpsList<LeaderboardEntry> leaderboardEntries(String leaderboardId) {
        return list(
                route("/leaderboards/{leaderboardId}/entries", leaderboardId),
                LeaderboardEntry.class,
                LeaderboardEntry::playerId);
    }

    @Override
    public OpsList<ItemDefinition> items() {
        return list(route("/economy/items"), ItemDefinition.class, ItemDefinition::id, SEARCH, "category", "rarity");
    }

    @Override
    public ItemDefinition item(String itemDefId) {
        return route("/economy/items/{itemDefId}", itemDefId).get(ItemDefinition.class);
    }

    @Override
    public OpsList<StoreListing> listings() {
        return list(
                route("/economy/listings"), StoreListing.class, StoreListing::id, "item_def_id", "currency", "active");
    }

    @Override
    public StoreListing listing(String listingId) {
        return route("/economy/listings/{listingId}", listingId).get(StoreListing.class);
    }

    @Override
    public OpsList<ChannelSummary> chatChannels() {
        return list(route("/chat/channels"), ChannelSummary.class, ChannelSummary::channelId, SEARCH);
    }

    @Override
    public OpsList<StoredMessage> chatMessages(String channelId) {
        return list(
                route("/chat/channels/{channelId}/messages", channelId),
                StoredMessage.class,
                StoredMessage::id,
                SEARCH,
                "sender_id",
                "channel_type");
    }

    @Override
    public OpsList<Tournament> tournaments() {
        return list(route("/tournaments"), Tournament.class, Tournament::id, SEARCH, "status", "leaderboard_id");
    }

    @Override
    public Tournament tournament(String tournamentId) {
        return route("/tournaments/{tournamentId}", tournamentId).get(Tournament.class);
    }

    @Override
    public OpsList<Notification> notifications() {
        return list(route("/notifications"), Notification.class, Notification::id, SEARCH, "player_id", "type", "read");
    }

    @Override
    public GameData action(HttpMethod method, String extension, String action, Object params) {
        OpsRequest request =
                this.root.path("/ext/{extension}/{action}", Map.of("extension", extension, "action", action));
        ObjectNode values = this.root.bodies().params(params);
        try {
            JsonReply reply = method.equals(HttpMethod.GET)
                    ? request.query(queryOf(values)).send(method, null)
                    : request.send(method, values);
            return this.root.bodies().read(reply, "", GameData.class);
        } catch (AsobiException ex) {
            throw ex.code().startsWith(extension + ".")
                    ? new AsobiRpcException(ex.code(), String.valueOf(ex.getMessage()), ex.details(), ex.status())
                    : ex;
        }
    }

    @Override
    public <T> T extension(Class<T> type) {
        String extension =
                InterfaceProxies.annotation(type, AsobiOpsExtension.class).value();
        Map<Method, Action> actions = InterfaceProxies.inspect(type, (method) -> describe(type, method, extension));
        return InterfaceProxies.create(type, actions, (action, arguments) -> {
            ExtensionMethod call = action.call();
            return call.result(action(action.method(), extension, call.name(), call.params(arguments)));
        });
    }

    private static Map<String, String> queryOf(ObjectNode params) {
        Map<String, String> query = new LinkedHashMap<>();
        params.forEachEntry((name, value) -> {
            Assert.isTrue(
                    !value.isContainer(),
                    () -> "'" + LogText.of(name)
                            + "' is a list or an object, which the query of a GET action cannot carry");
            if (!value.isNull()) {
                query.put(name, value.asString());
            }
        });
        return query;
    }

    private OpsRequest route(String path) {
        return this.root.path(path, Map.of());
    }

    /** Returns the request for a template with one variable. */
    private OpsRequest route(String template, String value) {
        String variable = template.substring(template.indexOf('{') + 1, template.indexOf('}'));
        Assert.hasLength(value, () -> "'" + variable + "' must not be empty");
        return this.root.path(template, Map.of(variable, value));
    }

    private static <T> OpsList<T> list(OpsRequest request, Class<T> type, Function<T, String> key, String... filters) {
        return new DefaultOpsList<>(request, type, key, List.of(filters), Map.of());
    }

    private static Action describe(Class<?> type, Method method, String extension) {
        ExtensionMethod.requireName(extension);
        Assert.isTrue(
                !AnnotatedElementUtils.hasAnnotation(method, AsobiMethod.class),
                "an operator action is named with @AsobiAction, not @AsobiMethod");
        AsobiAction declared = AnnotatedElementUtils.findMergedAnnotation(method, AsobiAction.class);
        RequestMethod verb = (declared != null) ? declared.method() : RequestMethod.POST;
        Assert.isTrue(ACTION_METHODS.contains(verb), () -> "the server has no " + verb + " actions");
        ExtensionMethod call = new ExtensionMethod(type, method, (declared != null) ? declared.value() : "");
        Assert.isTrue(
                !call.isAsync(), "operator actions block, so return the result itself, with no future and no suspend");
        if (verb == RequestMethod.GET && call.hasNamedParameters()) {
            for (Class<?> parameter : method.getParameterTypes()) {
                Assert.isTrue(
                        !Collection.class.isAssignableFrom(parameter) && !Map.class.isAssignableFrom(parameter),
                        () -> "the query of a GET cannot carry a " + parameter.getSimpleName());
            }
        }
        return new Action(verb.asHttpMethod(), call);
    }

    /** One method of an {@link AsobiOpsExtension} interface. */
    private record Action(HttpMethod method, ExtensionMethod call) {}
}
