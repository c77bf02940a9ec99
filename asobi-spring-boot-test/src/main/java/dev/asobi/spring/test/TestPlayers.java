package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.Backend;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.rest.Tokens;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** Registers the players and puppets that a test asks for. */
final class TestPlayers {

    private final Map<String, Puppet> puppets = new HashMap<>();

    private final Backend backend;

    TestPlayers(Backend backend) {
        this.backend = backend;
    }

    TestPlayer register() {
        return this.backend.call(() -> register("player_" + randomText(), randomText()));
    }

    TestPlayer register(String username, String password) {
        return this.backend.call(() -> {
            try {
                String id = this.backend.accounts().register(username, password).id();
                Tokens.Pair tokens = this.backend.tokens().issue(id);
                return new TestPlayer(id, username, password, tokens.accessToken(), tokens.refreshToken());
            } catch (Refusal refusal) {
                throw new IllegalArgumentException(
                        "Cannot register '" + username + "': " + refusal.body().path("error"));
            }
        });
    }

    Puppet puppet(String name) {
        return this.backend.call(() -> this.puppets.computeIfAbsent(name, this::newPuppet));
    }

    private Puppet newPuppet(String name) {
        return new Puppet(this.backend, () -> register(name, randomText()));
    }

    private String randomText() {
        return HexFormat.of().toHexDigits(this.backend.random().nextLong());
    }
}
