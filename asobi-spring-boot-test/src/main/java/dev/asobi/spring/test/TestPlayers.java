package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Network;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.puppet.PuppetSocket;
import dev.asobi.spring.test.internal.rest.Accounts;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;

/** Registers the players and puppets that a test asks for. */
final class TestPlayers {

    private final Map<String, Puppet> puppets = new HashMap<>();

    private final ServerLoop loop;

    private final Network network;

    private final Accounts accounts;

    private final Tokens tokens;

    private final RandomGenerator random;

    private final Supplier<PuppetSocket> sockets;

    TestPlayers(
            ServerLoop loop,
            Network network,
            Accounts accounts,
            Tokens tokens,
            RandomGenerator random,
            Supplier<PuppetSocket> sockets) {
        this.loop = loop;
        this.network = network;
        this.accounts = accounts;
        this.tokens = tokens;
        this.random = random;
        this.sockets = sockets;
    }

    TestPlayer register() {
        return this.loop.call(() -> register("player_" + randomText(), randomText()));
    }

    TestPlayer register(String username, String password) {
        return this.loop.call(() -> {
            try {
                String id = this.accounts.register(username, password).id;
                Tokens.Pair tokens = this.tokens.issue(id);
                return new TestPlayer(id, username, password, tokens.accessToken(), tokens.refreshToken());
            } catch (Refusal refusal) {
                throw new IllegalArgumentException(
                        "Cannot register '" + username + "': " + refusal.body().path("error"));
            }
        });
    }

    Puppet puppet(String name) {
        return this.loop.call(() -> this.puppets.computeIfAbsent(name, this::newPuppet));
    }

    PuppetSocket openSocket() {
        requireRunning();
        return this.loop.call(this.sockets);
    }

    String newAccessToken(String playerId) {
        return this.loop.call(() -> this.tokens.issue(playerId).accessToken());
    }

    private Puppet newPuppet(String name) {
        // First, so that a puppet which cannot connect does not take the name.
        requireRunning();
        return new Puppet(this.loop, this, register(name, randomText()));
    }

    private void requireRunning() {
        if (!this.network.isListening()) {
            throw new IllegalStateException("A puppet cannot connect while the server is stopped");
        }
    }

    private String randomText() {
        return HexFormat.of().toHexDigits(this.random.nextLong());
    }
}
