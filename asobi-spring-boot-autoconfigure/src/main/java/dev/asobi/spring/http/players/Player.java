package dev.asobi.spring.http.players;

import dev.asobi.spring.protocol.GameData;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A player's public profile.
 *
 * @param id the player's id
 * @param username the name to sign in with
 * @param displayName the name to show, which a guest lacks
 * @param avatarUrl where the player's picture is
 * @param metadata what the game keeps on the profile
 * @param insertedAt when the account was made
 * @param updatedAt when it last changed
 */
public record Player(
        String id,
        String username,
        @Nullable String displayName,
        @Nullable String avatarUrl,
        GameData metadata,
        Instant insertedAt,
        Instant updatedAt) {}
