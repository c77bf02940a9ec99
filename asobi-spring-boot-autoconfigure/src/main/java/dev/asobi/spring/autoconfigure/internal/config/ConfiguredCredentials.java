package dev.asobi.spring.autoconfigure.internal.config;

import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.required;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.stripped;
import static dev.asobi.spring.autoconfigure.internal.config.PropertyValues.text;
import static dev.asobi.spring.support.internal.AsobiSetupException.check;
import static org.springframework.util.StringUtils.hasText;

import dev.asobi.spring.auth.AsobiCredentials;
import dev.asobi.spring.auth.AsobiCredentialsProvider;
import dev.asobi.spring.auth.GuestDevice;
import dev.asobi.spring.auth.GuestDeviceStore;
import dev.asobi.spring.autoconfigure.AsobiProperties;
import dev.asobi.spring.support.internal.AsobiSetupException;
import dev.asobi.spring.support.internal.ServerBeans;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.core.env.Environment;

/** Works out how the service's own client signs in. */
public record ConfiguredCredentials(AsobiProperties.Auth auth, ServerBeans beans) {

    /** Says whether the server has a way to sign in, and so a client of its own. It creates no bean. */
    public boolean exist() {
        return !methods().isEmpty()
                || this.beans.hasOwn(AsobiCredentialsProvider.class)
                || this.beans.hasOwn(GuestDeviceStore.class);
    }

    /** Refuses a display name that nothing would use. An explicit {@code register: false}, as a profile may have, switches it off. */
    public void checkDisplayName(Environment environment) {
        check(
                !hasText(this.auth.displayName())
                        || PropertyValues.isSet(environment, this.beans.localize("asobi.auth.register")),
                "asobi.auth.display-name is the name to register with, but asobi.auth.register is not set",
                "Set it to true, or to false if the account exists");
    }

    public AsobiCredentialsProvider provider() {
        Map<String, Supplier<AsobiCredentials>> methods = methods();
        List<String> names = new ArrayList<>(methods.keySet());
        AsobiCredentialsProvider bean = this.beans.own(AsobiCredentialsProvider.class);
        if (bean != null) {
            names.add("an AsobiCredentialsProvider bean");
        }
        check(
                names.size() <= 1,
                "There is more than one way to sign in: " + String.join(" and ", names),
                "Keep exactly one");
        check(
                names.contains("asobi.auth.username") || !this.auth.register(),
                "asobi.auth.register is for a username and password",
                "Remove it");
        if (bean != null) {
            return bean;
        }
        try {
            AsobiCredentials credentials = names.isEmpty()
                    ? storedGuest()
                    : methods.values().iterator().next().get();
            return () -> credentials;
        } catch (IllegalArgumentException ex) {
            throw new AsobiSetupException("asobi.auth is not valid: " + ex.getMessage(), "Correct it");
        }
    }

    /** Returns each way to sign in of which at least one property is set, by the name of its first property. */
    private Map<String, Supplier<AsobiCredentials>> methods() {
        AsobiProperties.Guest guest = this.auth.guest();
        AsobiProperties.Oauth oauth = this.auth.oauth();
        Map<String, Supplier<AsobiCredentials>> methods = new LinkedHashMap<>();
        if (hasText(this.auth.username()) || hasText(this.auth.password())) {
            methods.put("asobi.auth.username", this::password);
        }
        if (hasText(this.auth.token())) {
            methods.put("asobi.auth.token", this::token);
        }
        if (hasText(guest.deviceFile())) {
            methods.put("asobi.auth.guest.device-file", this::storedGuest);
        }
        if (hasText(guest.deviceId()) || hasText(guest.deviceSecret())) {
            methods.put("asobi.auth.guest.device-id", () -> guest(guest));
        }
        if (hasText(oauth.provider()) || hasText(oauth.token())) {
            methods.put("asobi.auth.oauth", () -> oauth(oauth));
        }
        return methods;
    }

    private AsobiCredentials password() {
        AsobiCredentials.Password password = AsobiCredentials.password(
                stripped("asobi.auth.username", this.auth.username(), "A password"),
                required("asobi.auth.password", this.auth.password(), "A username"));
        return this.auth.register()
                ? password.orRegister(text("asobi.auth.display-name", this.auth.displayName()))
                : password;
    }

    private AsobiCredentials token() {
        return AsobiCredentials.token(required("asobi.auth.token", this.auth.token(), "Signing in"));
    }

    private AsobiCredentials storedGuest() {
        GuestDeviceStore devices = this.beans.own(GuestDeviceStore.class);
        if (devices == null) {
            String file =
                    required("asobi.auth.guest.device-file", this.auth.guest().deviceFile(), "A guest");
            devices = GuestDeviceStore.file(PropertyValues.path(file));
        }
        return AsobiCredentials.guest(devices);
    }

    private static AsobiCredentials guest(AsobiProperties.Guest guest) {
        return AsobiCredentials.guest(new GuestDevice(
                required("asobi.auth.guest.device-id", guest.deviceId(), "A guest device"),
                stripped("asobi.auth.guest.device-secret", guest.deviceSecret(), "A guest device")));
    }

    private static AsobiCredentials oauth(AsobiProperties.Oauth oauth) {
        return AsobiCredentials.oauth(
                stripped("asobi.auth.oauth.provider", oauth.provider(), "OAuth"),
                stripped("asobi.auth.oauth.token", oauth.token(), "OAuth"));
    }
}
