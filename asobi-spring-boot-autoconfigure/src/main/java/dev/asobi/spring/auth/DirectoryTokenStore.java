package dev.asobi.spring.auth;

import dev.asobi.spring.auth.AsobiTokenStore.Key;
import dev.asobi.spring.auth.AsobiTokenStore.Tokens;
import dev.asobi.spring.support.internal.Digests;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** Tokens in a directory, one file for each key. */
record DirectoryTokenStore(Path directory) implements AsobiTokenStore {

    @Override
    public Optional<Tokens> load(Key key) {
        SecretFile file = fileOf(key);
        try {
            return file.read().map((json) -> tokensOf(key, json));
        } catch (IllegalArgumentException ex) {
            throw new IllegalStateException("Cannot use the token file " + file + ". " + ex.getMessage());
        }
    }

    @Override
    public void save(Key key, Tokens tokens) {
        fileOf(key)
                .replace(SecretFile.newContent()
                        .put("server", key.server())
                        .put("identity", key.identity())
                        .put("player_id", tokens.playerId())
                        .put("username", tokens.username())
                        .put("access_token", tokens.accessToken())
                        .put("refresh_token", tokens.refreshToken())
                        .put("issued_at", tokens.issuedAt().toString())
                        .put("check", tokens.check()));
    }

    @Override
    public void delete(Key key) {
        fileOf(key).delete();
    }

    // A digest, since an identity may hold any character and differ from another only in case.
    private SecretFile fileOf(Key key) {
        String name = Digests.of(key.server() + "\n" + key.identity()).substring(0, 32);
        return new SecretFile(this.directory.resolve(name + ".json"));
    }

    private static Tokens tokensOf(Key key, JsonNode json) {
        Assert.isTrue(
                key.equals(new Key(text(json, "server"), text(json, "identity"))),
                "It belongs to another server or identity");
        try {
            return new Tokens(
                    text(json, "player_id"),
                    text(json, "username"),
                    text(json, "access_token"),
                    text(json, "refresh_token"),
                    Instant.parse(text(json, "issued_at")),
                    text(json, "check"));
        } catch (DateTimeParseException ex) {
            throw new IllegalArgumentException("The time of issue is unreadable");
        }
    }

    private static String text(JsonNode json, String field) {
        return json.path(field).stringValue("");
    }
}
