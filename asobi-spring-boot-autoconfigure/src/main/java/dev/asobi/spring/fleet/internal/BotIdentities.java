package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.GuestDevice;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Derives a bot's credentials from its fleet's secret, name and its index. This is a stored format: the accounts live on
 * users' servers, so a change here would lock every bot out.
 */
public final class BotIdentities {

    /** Leaves room for a dash and seven digits in the server's 32 characters. */
    public static final Pattern FLEET_NAME = Pattern.compile("[A-Za-z0-9_-]{1,24}");

    private static final String HMAC = "HmacSHA256";

    private final String fleet;

    private final SecretKeySpec key;

    private final boolean guests;

    public BotIdentities(String fleet, String secret, boolean guests) {
        this.fleet = fleet;
        this.key = new SecretKeySpec(secret.getBytes(StandardCharsets.UTF_8), HMAC);
        this.guests = guests;
    }

    String name(int index) {
        return this.fleet + "-" + index;
    }

    AsobiCredentials credentials(int index) {
        if (this.guests) {
            return AsobiCredentials.guest(new GuestDevice(
                    "asobi-fleet:" + this.fleet + ":" + index,
                    Base64.getEncoder().encodeToString(derive("device-secret", index))));
        }
        return AsobiCredentials.password(
                        name(index), Base64.getUrlEncoder().withoutPadding().encodeToString(derive("password", index)))
                .orRegister();
    }

    private byte[] derive(String purpose, int index) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(this.key);
            return mac.doFinal(
                    ("asobi-fleet/1/" + purpose + "/" + this.fleet + "/" + index).getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException ex) {
            throw new IllegalStateException("Every Java platform has " + HMAC, ex);
        }
    }
}
