package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.http.chat.ChatApi;
import dev.asobi.spring.http.chat.DirectMessagesApi;
import dev.asobi.spring.http.economy.EconomyApi;
import dev.asobi.spring.http.economy.InventoryApi;
import dev.asobi.spring.http.economy.PurchasesApi;
import dev.asobi.spring.http.leaderboards.LeaderboardsApi;
import dev.asobi.spring.http.leaderboards.TournamentsApi;
import dev.asobi.spring.http.matches.MatchesApi;
import dev.asobi.spring.http.matches.MatchmakerApi;
import dev.asobi.spring.http.matches.VotesApi;
import dev.asobi.spring.http.players.PlayersApi;
import dev.asobi.spring.http.social.FriendsApi;
import dev.asobi.spring.http.social.GroupsApi;
import dev.asobi.spring.http.social.NotificationsApi;
import dev.asobi.spring.http.storage.SavesApi;
import dev.asobi.spring.http.storage.StorageApi;
import dev.asobi.spring.http.worlds.WorldsApi;
import dev.asobi.spring.protocol.GameData;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.client.RestClient;

/** Makes each area's proxy on first use, since most bots never use any. */
final class DefaultAsobiApi implements AsobiApi {

    private final Map<Class<?>, Object> areas = new ConcurrentHashMap<>();

    private final AsobiHttp http;

    private final Bearer bearer;

    private final Supplier<RestClient> client;

    DefaultAsobiApi(AsobiHttp http, Bearer bearer) {
        this.http = http;
        this.bearer = bearer;
        this.client = SingletonSupplier.of(() -> http.authorized(bearer));
    }

    @Override
    public PlayersApi players() {
        return new StoredData.DefaultPlayersApi(
                area(PlayersApi.class), this.http.bodies().json());
    }

    @Override
    public WorldsApi worlds() {
        return area(WorldsApi.class);
    }

    @Override
    public MatchesApi matches() {
        return area(MatchesApi.class);
    }

    @Override
    public MatchmakerApi matchmaker() {
        return area(MatchmakerApi.class);
    }

    @Override
    public VotesApi votes() {
        return area(VotesApi.class);
    }

    @Override
    public LeaderboardsApi leaderboards() {
        return area(LeaderboardsApi.class);
    }

    @Override
    public TournamentsApi tournaments() {
        return area(TournamentsApi.class);
    }

    @Override
    public EconomyApi economy() {
        return area(EconomyApi.class);
    }

    @Override
    public InventoryApi inventory() {
        return area(InventoryApi.class);
    }

    @Override
    public PurchasesApi purchases() {
        return area(PurchasesApi.class);
    }

    @Override
    public FriendsApi friends() {
        return area(FriendsApi.class);
    }

    @Override
    public GroupsApi groups() {
        return area(GroupsApi.class);
    }

    @Override
    public NotificationsApi notifications() {
        return area(NotificationsApi.class);
    }

    @Override
    public ChatApi chat() {
        return area(ChatApi.class);
    }

    @Override
    public DirectMessagesApi directMessages() {
        return area(DirectMessagesApi.class);
    }

    @Override
    public SavesApi saves() {
        return new StoredData.DefaultSavesApi(
                area(SavesApi.class), this.http.bodies().json(), this.http.saveWrites, this.bearer);
    }

    @Override
    public StorageApi storage() {
        return new StoredData.DefaultStorageApi(
                area(StorageApi.class), this.http.bodies().json());
    }

    @Override
    public GameData rpc(String method, Object params) {
        JsonReply reply = this.client
                .get()
                .post()
                .uri("/api/v1/rpc/{method}", Map.of("method", method))
                .body(this.http
                        .bodies()
                        .object()
                        .set("params", this.http.bodies().params(params)))
                .retrieve()
                .body(JsonReply.class);
        return this.http.bodies().read(reply, "/payload/result", GameData.class);
    }

    @Override
    public <T> T routes(Class<T> type) {
        return type.cast(this.areas.computeIfAbsent(type, (key) -> this.http.applicationRoutes(key, this.bearer)));
    }

    private <T> T area(Class<T> type) {
        return type.cast(this.areas.computeIfAbsent(type, (key) -> this.http.proxies.create(key, this.client.get())));
    }
}
