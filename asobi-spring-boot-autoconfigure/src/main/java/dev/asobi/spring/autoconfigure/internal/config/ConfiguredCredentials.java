package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.support.internal.AsobiSetupException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Works out how the service's own client signs in. */
public final class ConfiguredCredentials {

    private static final String PREFIX = "asobi.auth.";

    private ConfiguredCredentials() {}

    /** Returns the methods to sign in that the properties begin to describe. */
    public static List<String> methods(AsobiProperties.Auth auth) {
        List<String> methods = new ArrayList<>();
        addIfAny(methods, "username", auth.username(), auth.password());
        addIfAny(methods, "token", auth.token(), null);
        addIfAny(methods, "guest.device-file", auth.guest().deviceFile(), null);
        addIfAny(
                methods,
                "guest.device-id",
                auth.guest().deviceId(),
                auth.guest().deviceSecret());
        addIfAny(methods, "oauth", auth.oauth().provider(), auth.oauth().token());
        return methods;
    }

    private static void addIfAny(List<String> methods, String method, @Nullable String first, @Nullable String second) {
        if (StringUtils.hasText(first) || StringUtils.hasText(second)) {
            methods.add(PREFIX + method);
        }
    }

    public static AsobiCredentialsProvider provider(
            AsobiProperties.Auth auth, @Nullable AsobiCredentialsProvider bean, @Nullable GuestDeviceStore devices) {
        List<String> methods = methods(auth);
        if (bean != null) {
            methods.add("an AsobiCredentialsProvider bean");
        }
        check(
                methods.size() <= 1,
                "There is more than one way to sign in: " + String.join(" and ", methods),
                "Keep exactly one");
        if (bean != null) {
            return bean;
        }
        AsobiCredentials credentials;
        try {
            credentials = credentials(
                    auth,
                    methods.isEmpty() ? "guest.device-file" : methods.get(0).substring(PREFIX.length()),
                    devices);
        } catch (IllegalArgumentException ex) {
            throw new AsobiSetupException("asobi.auth is not valid: " + ex.getMessage(), "Correct it");
        }
        return () -> credentials;
    }

    private static AsobiCredentials credentials(
            AsobiProperties.Auth auth, String method, @Nullable GuestDeviceStore devices) {
        check(
                method.equals("username") || !auth.register(),
                "asobi.auth.register is for a username and password",
                "Remove it");
        return switch (method) {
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
