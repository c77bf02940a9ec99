package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.AsobiApi;
import dev.asobi.spring.http.players.PlayersApi;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** Makes each area's proxy on first use, since most bots never use any. */
final class DefaultAsobiApi implements AsobiApi {

    private final Supplier<RestClient> client;

    private final Map<Class<?>, Object> areas = new ConcurrentHashMap<>();

    DefaultAsobiApi(Supplier<RestClient> client) {
        this.client = SingletonSupplier.of(client);
    }

    @Override
    public PlayersApi players() {
        return area(PlayersApi.class);
    }

    private <T> T area(Class<T> type) {
        return type.cast(this.areas.computeIfAbsent(
                type,
                (key) -> HttpServiceProxyFactory.builderFor(RestClientAdapter.create(this.client.get()))
                        .build()
                        .createClient(key)));
    }
}
