package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A player's stored record. */
public final class Account {

    static final String GUEST = "guest";

    public final String id;

    final Instant insertedAt;

    /** The player's id at each provider; a guest's is its device id. */
    final Map<String, String> identities = new HashMap<>();

    Instant updatedAt;

    public String username;

    @Nullable
    String password;

    @Nullable
    String deviceSecret;

    @Nullable
    String displayName;

    @Nullable
    String avatarUrl;

    JsonNode metadata = Json.object();

    Account(String id, String username, Instant now) {
        this.insertedAt = now;
        this.updatedAt = now;
        this.id = id;
        this.username = username;
    }

    public @Nullable String deviceId() {
        return this.identities.get(GUEST);
    }

    boolean isGuest() {
        return this.password == null && this.identities.containsKey(GUEST);
    }

    ObjectNode profile() {
        return Json.object()
                .put("id", this.id)
                .put("username", this.username)
                .put("display_name", Objects.requireNonNullElse(this.displayName, Table.ABSENT))
                .put("avatar_url", Objects.requireNonNullElse(this.avatarUrl, Table.ABSENT))
                .put("inserted_at", Table.time(this.insertedAt))
                .put("updated_at", Table.time(this.updatedAt))
                .set("metadata", this.metadata);
    }
}
