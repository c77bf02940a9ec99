package dev.asobi.spring.fleet.internal;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.support.internal.Digests;
import java.util.Base64;
import java.util.regex.Pattern;

/**
 * Derives a bot's credentials from its fleet's secret, name and its index. This is a stored format: the accounts live on
 * users' servers, so a change here would lock every bot out.
 */
public final class BotIdentities {

    /** Leaves room for a dash and seven digits in the server's 32 characters. */
    public static final Pattern FLEET_NAME = Pattern.compile("[A-Za-z0-9_-]{1,24}");

    private final String fleet;

    private final String secret;

    private final boolean guests;

    public BotIdentities(String fleet, String secret, boolean guests) {
        this.fleet = fleet;
        this.secret = secret;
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
        return Digests.hmac(this.secret, "asobi-fleet/1/" + purpose + "/" + this.fleet + "/" + index);
    }
}
