package dev.asobi.spring.contract;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiTokenStore;
import dev.asobi.spring.autoconfigure.AsobiAutoConfiguration;
import dev.asobi.spring.autoconfigure.AsobiOpsAutoConfiguration;
import dev.asobi.spring.client.AsobiClient;
import dev.asobi.spring.client.AsobiClientFactory;
import dev.asobi.spring.client.Clients;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

/** One test's Spring Boot application, which keeps its players' tokens where the test can read them. */
final class Application implements AutoCloseable {

    static final String PASSWORD = "contract-password";

    private final ConfigurableApplicationContext context;

    Application(List<String> properties) {
        this.context = Clients.application(Wiring.class)
                .run(properties.stream().map((property) -> "--" + property).toArray(String[]::new));
    }

    static String uniqueName() {
        return "contract_"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    <T> T bean(Class<T> type) {
        return this.context.getBean(type);
    }

    AsobiClient client(AsobiCredentials credentials) {
        return bean(AsobiClientFactory.class).create(credentials);
    }

    AsobiClient newPlayer() {
        return client(AsobiCredentials.password(uniqueName(), PASSWORD).orRegister());
    }

    AsobiTokenStore.Tokens tokens(AsobiClient player) {
        return bean(MemoryTokenStore.class).tokens.values().stream()
                .filter((tokens) -> tokens.playerId().equals(player.playerId()))
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        this.context.close();
    }

    @ImportAutoConfiguration({AsobiAutoConfiguration.class, AsobiOpsAutoConfiguration.class})
    @Import(MemoryTokenStore.class)
    static class Wiring {}

    static class MemoryTokenStore implements AsobiTokenStore {

        private final Map<Key, Tokens> tokens = new ConcurrentHashMap<>();

        @Override
        public Optional<Tokens> load(Key key) {
            return Optional.ofNullable(this.tokens.get(key));
        }

        @Override
        public void save(Key key, Tokens tokens) {
            this.tokens.put(key, tokens);
        }

        @Override
        public void delete(Key key) {
            this.tokens.remove(key);
        }
    }
}
