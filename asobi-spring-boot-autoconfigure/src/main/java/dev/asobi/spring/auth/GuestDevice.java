package dev.asobi.spring.auth;

import dev.asobi.spring.support.internal.logging.LogText;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.UUID;
import org.springframework.util.Assert;

/**
 * The pair that identifies a guest. Whoever holds it is that guest, and losing it loses the account.
 *
 * <p>{@code openssl rand -base64 32} prints a suitable secret.
 *
 * @param id 1 to 255 bytes of UTF-8
 * @param secret 32 to 128 bytes in standard, padded base64
 */
public record GuestDevice(String id, String secret) {

    private static final SecureRandom RANDOM = new SecureRandom();

    /** Checks both parts by the server's rules. */
    public GuestDevice {
        Assert.hasLength(id, "The guest device id must not be empty");
        int idBytes = id.getBytes(StandardCharsets.UTF_8).length;
        Assert.isTrue(idBytes <= 255, () -> "The guest device id must be at most 255 bytes, but is " + idBytes);
        Assert.hasLength(secret, "The guest device secret must not be empty");
        Assert.isTrue(
                secret.length() % 4 == 0 && secret.matches("[A-Za-z0-9+/]+={0,2}"),
                "The guest device secret must be standard, padded base64, as from 'openssl rand -base64 32'");
        int secretBytes = Base64.getDecoder().decode(secret).length;
        Assert.isTrue(
                secretBytes >= 32 && secretBytes <= 128,
                () -> "The guest device secret must encode 32 to 128 bytes, but encodes " + secretBytes);
    }

    /** {@return a new, random device} */
    public static GuestDevice generate() {
        byte[] secret = new byte[32];
        RANDOM.nextBytes(secret);
        return new GuestDevice(UUID.randomUUID().toString(), Base64.getEncoder().encodeToString(secret));
    }

    @Override
    public String toString() {
        return "GuestDevice[id=" + LogText.of(this.id) + "]";
    }
}
