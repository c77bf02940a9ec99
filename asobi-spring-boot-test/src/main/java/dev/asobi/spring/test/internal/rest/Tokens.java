package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.time.Timers;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Access tokens, and refresh tokens that work once. They outlast a restart. */
public final class Tokens {

    private final RandomGenerator random;

    /** In order of expiry, since all have one lifetime. */
    private final Map<String, Access> access = new LinkedHashMap<>();

    private final Map<String, Family> refresh = new HashMap<>();

    private final Timers timers;

    private final long lifetimeMillis;

    public Tokens(Duration accessLifetime, Timers timers, RandomGenerator random) {
        this.random = random;
        this.timers = timers;
        this.lifetimeMillis = accessLifetime.toMillis();
    }

    public Pair issue(String playerId) {
        return issue(new Family(playerId));
    }

    public void expireAccess(Predicate<String> players) {
        this.access.values().removeIf(token -> players.test(token.playerId()));
    }

    public void expireAll(Predicate<String> players) {
        expireAccess(players);
        this.refresh.values().removeIf(family -> players.test(family.playerId));
    }

    @Nullable
    public String playerOf(@Nullable String accessToken) {
        Access token = this.access.get(accessToken);
        return (token != null && token.expiresAt() > this.timers.now()) ? token.playerId() : null;
    }

    /** Replaying a token that was already rotated kills its successors too. */
    Pair rotate(String refreshToken) {
        Family family = this.refresh.get(refreshToken);
        if (family == null || !refreshToken.equals(family.latest)) {
            revokeFamily(refreshToken);
            throw ErrorCode.UNAUTHENTICATED.refusal();
        }
        return issue(family);
    }

    void revokeFamily(@Nullable String refreshToken) {
        Family family = this.refresh.get(refreshToken);
        if (family != null) {
            this.refresh.values().removeIf(family::equals);
        }
    }

    void revokeAccess(@Nullable String accessToken) {
        this.access.remove(accessToken);
    }

    private Pair issue(Family family) {
        long now = this.timers.now();
        Iterator<Access> oldest = this.access.values().iterator();
        while (oldest.hasNext() && oldest.next().expiresAt() <= now) {
            oldest.remove();
        }
        Pair pair = new Pair(newToken(), newToken());
        this.access.put(pair.accessToken(), new Access(family.playerId, now + this.lifetimeMillis));
        this.refresh.put(pair.refreshToken(), family);
        family.latest = pair.refreshToken();
        return pair;
    }

    private String newToken() {
        byte[] bytes = new byte[32];
        this.random.nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }

    /** The two tokens that a sign-in gives. */
    public record Pair(String accessToken, String refreshToken) {

        ObjectNode toJson() {
            return Json.object().put("access_token", this.accessToken).put("refresh_token", this.refreshToken);
        }

        @Override
        public String toString() {
            return "Pair[hidden]";
        }
    }

    private record Access(String playerId, long expiresAt) {}

    private static final class Family {

        private final String playerId;

        private @Nullable String latest;

        Family(String playerId) {
            this.playerId = playerId;
        }
    }
}
