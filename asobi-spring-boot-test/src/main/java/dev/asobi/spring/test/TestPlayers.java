package dev.asobi.spring.test;

import dev.asobi.spring.test.internal.net.Network;
import dev.asobi.spring.test.internal.net.Refusal;
import dev.asobi.spring.test.internal.rest.Accounts;
import dev.asobi.spring.test.internal.rest.Tokens;
import dev.asobi.spring.test.internal.time.ServerLoop;
import java.time.Duration;
import java.util.HexFormat;
import java.util.random.RandomGenerator;

/** Registers the players and puppets that a test asks for. */
record TestPlayers(
        ServerLoop loop,
        Network network,
        Accounts accounts,
        Tokens tokens,
        RandomGenerator random,
        Duration idleTimeout,
        int historySize) {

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

    PuppetSocket openSocket() {
        requireRunning();
        return this.loop.call(
                () -> new PuppetSocket(this.network, this.loop.timers(), this.idleTimeout, this.historySize));
    }

    String newAccessToken(String playerId) {
        return this.loop.call(() -> this.tokens.issue(playerId).accessToken());
    }

    /** Runs as the server. */
    Puppet newPuppet(String name) {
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
