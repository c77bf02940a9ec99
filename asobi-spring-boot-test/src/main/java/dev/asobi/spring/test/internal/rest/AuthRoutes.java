package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.net.ActivityLog;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import tools.jackson.databind.node.ObjectNode;

/** Every way to sign in and out. */
public record AuthRoutes(
        Accounts accounts, Tokens tokens, ActivityLog activity, boolean guestSignIn, String registration) {

    private static final Set<String> PROVIDERS = Set.of("google", "apple", "microsoft", "discord", "steam");

    public void addTo(Router router) {
        String auth = Router.API + "/auth/";
        router.open("POST", auth + "register", this::register);
        router.open("POST", auth + "login", this::login);
        router.open("POST", auth + "refresh", this::refresh);
        router.open("POST", auth + "logout", this::logout);
        router.open("POST", auth + "guest", this::guest);
        router.open("POST", auth + "oauth", this::oauth);
        router.player("POST", "/auth/guest/upgrade", this::upgrade);
        router.player("POST", "/auth/link", this::link);
        router.player("DELETE", "/auth/unlink", this::unlink);
    }

    private Reply register(Request request) {
        String username = request.required("username");
        String password = request.required("password");
        String displayName = Objects.requireNonNullElse(Json.text(request.json(), "display_name"), username);
        requireOpen();
        ErrorCode.PASSWORD_REGISTRATION_DISABLED.throwIf(this.registration.equals("oauth_only"));
        Account account = this.accounts.register(username, password);
        account.displayName = displayName;
        this.activity.count(ActivityLog.Event.REGISTRATION);
        return Reply.ok(grant(account));
    }

    private Reply login(Request request) {
        Account account = this.accounts.named(request.required("username"));
        String password = request.required("password");
        if (account == null || !password.equals(account.password)) {
            throw ErrorCode.INVALID_CREDENTIALS.refusal();
        }
        return Reply.ok(signIn(account));
    }

    private Reply refresh(Request request) {
        Tokens.Pair pair = this.tokens.rotate(request.required("refresh_token"));
        this.activity.count(ActivityLog.Event.REFRESH);
        return Reply.ok(pair.toJson());
    }

    private Reply logout(Request request) {
        this.tokens.revokeFamily(Json.text(request.json(), "refresh_token"));
        this.tokens.revokeAccess(request.bearer());
        return Reply.ok(Json.success());
    }

    private Reply guest(Request request) {
        String deviceId = request.required("device_id");
        String secret = request.required("device_secret");
        ErrorCode.GUEST_DISABLED.throwIf(!this.guestSignIn);
        ErrorCode.INVALID_DEVICE_ID.throwIf(deviceId.isEmpty() || Json.utf8Length(deviceId) > 255);
        ErrorCode.WEAK_DEVICE_SECRET.throwIf(!isStrong(secret));
        Account account = this.accounts.linkedTo(Account.GUEST, deviceId);
        if (account == null) {
            requireOpen();
            account = this.accounts.createFor(Account.GUEST, deviceId);
            account.deviceSecret = secret;
            return Reply.ok(signIn(account).put("guest", true).put("created", true));
        }
        ErrorCode.INVALID_DEVICE_SECRET.throwIf(!secret.equals(account.deviceSecret));
        return Reply.ok(signIn(account).put("guest", true));
    }

    private Reply upgrade(Request request, Account caller) {
        String username = request.required("username");
        String password = request.required("password");
        ErrorCode.NOT_UNCLAIMED.throwIf(!caller.isGuest());
        this.accounts.upgrade(caller, username, password);
        this.tokens.expireAll(caller.id::equals);
        return Reply.ok(grant(caller).put("upgraded", true));
    }

    private Reply oauth(Request request) {
        String provider = request.required("provider");
        String uid = verify(provider, request.required("token"));
        Account account = this.accounts.linkedTo(provider, uid);
        if (account != null) {
            return Reply.ok(signIn(account));
        }
        requireOpen();
        account = this.accounts.createFor(provider, uid);
        account.displayName = account.username;
        return Reply.ok(signIn(account).put("created", true));
    }

    private void requireOpen() {
        ErrorCode.REGISTRATION_CLOSED.throwIf(this.registration.equals("closed"));
    }

    private Reply link(Request request, Account caller) {
        String provider = request.required("provider");
        String uid = verify(provider, request.required("token"));
        ErrorCode.ALREADY_LINKED.throwIf(this.accounts.linkedTo(provider, uid) != null);
        this.accounts.link(caller, provider, uid);
        return Reply.ok(
                Json.object().put("provider", provider).put("provider_uid", uid).put("linked", true));
    }

    private Reply unlink(Request request, Account caller) {
        String provider = ErrorCode.MISSING_FIELD.throwIfNull(request.query().get("provider"));
        ErrorCode.IDENTITY_NOT_FOUND.throwIf(!caller.identities.containsKey(provider));
        ErrorCode.LAST_AUTH_METHOD.throwIf(caller.password == null && caller.identities.size() == 1);
        this.accounts.unlink(caller, provider);
        return Reply.ok(Json.success());
    }

    private ObjectNode signIn(Account account) {
        this.activity.count(ActivityLog.Event.SIGN_IN);
        return grant(account);
    }

    private ObjectNode grant(Account account) {
        return this.tokens
                .issue(account.id)
                .toJson()
                .put("player_id", account.id)
                .put("username", account.username);
    }

    /** Stands in for the provider: a token that it accepts is the player's id there. */
    private static String verify(String provider, String token) {
        ErrorCode.UNSUPPORTED_PROVIDER.throwIf(!PROVIDERS.contains(provider));
        if (provider.equals("steam") && !token.matches("\\p{XDigit}+")) {
            throw ErrorCode.PROVIDER_REJECTED.refusal(Json.object("reason", "invalid_ticket_format"));
        }
        if (token.isEmpty() || token.startsWith("invalid")) {
            throw ErrorCode.PROVIDER_REJECTED.refusal(Json.object("reason", "invalid_token"));
        }
        return token;
    }

    private static boolean isStrong(String secret) {
        try {
            int bytes = Base64.getDecoder().decode(secret).length;
            return secret.length() % 4 == 0 && bytes >= 32 && bytes <= 128;
        } catch (IllegalArgumentException ex) {
            return false;
        }
    }
}
