package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.InvalidAsobiPropertiesException.check;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Works out how the service's own client signs in. */
public final class ConfiguredCredentials {

    private static final String PREFIX = "asobi.auth.";

    private ConfiguredCredentials() {}

    /** Returns the ways to sign in that the properties begin to describe. */
    public static List<String> ways(AsobiProperties.Auth auth) {
        List<String> ways = new ArrayList<>();
        addIfAny(ways, "username", auth.username(), auth.password());
        addIfAny(ways, "token", auth.token(), null);
        addIfAny(ways, "guest.device-file", auth.guest().deviceFile(), null);
        addIfAny(ways, "guest.device-id", auth.guest().deviceId(), auth.guest().deviceSecret());
        addIfAny(ways, "oauth", auth.oauth().provider(), auth.oauth().token());
        return ways;
    }

    private static void addIfAny(List<String> ways, String way, @Nullable String first, @Nullable String second) {
        if (StringUtils.hasText(first) || StringUtils.hasText(second)) {
            ways.add(PREFIX + way);
        }
    }

    public static AsobiCredentialsProvider provider(
            AsobiProperties.Auth auth, @Nullable AsobiCredentialsProvider bean, @Nullable GuestDeviceStore devices) {
        List<String> ways = ways(auth);
        if (bean != null) {
            ways.add("an AsobiCredentialsProvider bean");
        }
        check(
                ways.size() <= 1,
                "There is more than one way to sign in: " + String.join(" and ", ways),
                "Keep exactly one");
        if (bean != null) {
            return bean;
        }
        AsobiCredentials credentials;
        try {
            credentials = credentials(
                    auth, ways.isEmpty() ? "guest.device-file" : ways.get(0).substring(PREFIX.length()), devices);
        } catch (IllegalArgumentException ex) {
            throw new InvalidAsobiPropertiesException("asobi.auth is not valid: " + ex.getMessage(), "Correct it");
        }
        return () -> credentials;
    }

    private static AsobiCredentials credentials(
            AsobiProperties.Auth auth, String way, @Nullable GuestDeviceStore devices) {
        check(
                way.equals("username") || !auth.register(),
                "asobi.auth.register is for a username and password",
                "Remove it");
        return switch (way) {
            case "username" -> password(auth);
            case "token" ->
                AsobiCredentials.token(
                        required(PREFIX + "token", auth.token(), "Signing in").strip());
            case "oauth" ->
                AsobiCredentials.oauth(
                        required(PREFIX + "oauth.provider", auth.oauth().provider(), "OAuth")
                                .strip(),
                        required(PREFIX + "oauth.token", auth.oauth().token(), "OAuth")
                                .strip());
            case "guest.device-id" ->
                AsobiCredentials.guest(new GuestDevice(
                        required(PREFIX + "guest.device-id", auth.guest().deviceId(), "A guest device"),
                        required(PREFIX + "guest.device-secret", auth.guest().deviceSecret(), "A guest device")
                                .strip()));
            default ->
                AsobiCredentials.guest(
                        (devices != null)
                                ? devices
                                : GuestDeviceStore.file(PropertyValues.path(required(
                                        PREFIX + "guest.device-file",
                                        auth.guest().deviceFile(),
                                        "A guest"))));
        };
    }

    private static AsobiCredentials password(AsobiProperties.Auth auth) {
        AsobiCredentials.Password password = AsobiCredentials.password(
                required(PREFIX + "username", auth.username(), "A password").strip(),
                required(PREFIX + "password", auth.password(), "A username"));
        return auth.register() ? password.orRegister(text(PREFIX + "display-name", auth.displayName())) : password;
    }
}
