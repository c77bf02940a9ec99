package dev.asobi.spring.test.internal.net;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The server's error codes, each with its HTTP status and, where a socket can draw it, its {@code reason}. */
public enum ErrorCode {
    INTERNAL(500, "internal", "internal_error", "The handler failed."),
    SCRIPT_FAILED(500, "internal", "internal", "The game's script failed."),
    RATE_LIMITED(429, "rate_limited", "rate_limited", "Over the rate limit."),
    JOIN_RATE_LIMITED(429, "join_rate_limited", "join_rate_limited", "Over the limit on joins."),
    PAYLOAD_TOO_LARGE(413, "payload_too_large", "payload_too_large", "Over the size limit."),
    INVALID_JSON(400, "invalid_json", "invalid_json", "Not JSON."),
    INVALID_MESSAGE(400, "invalid_message", "invalid_message", "A frame needs a type."),
    INVALID_PAYLOAD(400, "invalid_payload", "invalid_payload", "The payload does not fit its type."),
    MISSING_FIELD(400, "missing_field", "missing_field", "A field was left out."),
    UNKNOWN_TYPE(400, "unknown_type", "unknown_type", "Nothing handles such a frame."),
    UNAUTHENTICATED(401, "unauthenticated", "invalid_token", "No valid token."),
    FORBIDDEN(403, "forbidden", "not_authorized", "Not allowed."),
    NOT_OWNER(403, "forbidden", "not_owner", "That belongs to another player."),
    NOT_IN_MATCH(409, "match.not_in_match", "not_in_match", "This socket is in no match."),
    MATCH_NOT_FOUND(404, "match.not_found", "match_not_found", "No such match."),
    MATCH_FULL(409, "match.full", "match_full", "Every seat is taken."),
    MATCH_LOCKED(409, "match.locked", "match_locked", "The match admits no more players."),
    JOIN_REFUSED(403, "match.join_refused", "join_refused", "The game turned the player away."),
    WORLD_NOT_FOUND(404, "world.not_found", "world_not_found", "No such world."),
    ALREADY_IN_WORLD(409, "world.already_joined", "already_in_world", "The player is in another world."),
    INVALID_CHANNEL(400, "chat.invalid_channel_id", "invalid_channel_id", "Not a channel id."),
    TOO_MANY_CHANNELS(429, "chat.too_many_channels", "too_many_channels", "Over the limit on channels."),
    UNKNOWN_MODE(400, "matchmaker.unknown_mode", "unknown_mode", "No such mode."),
    CONTENT_EMPTY(400, "dm.content_empty", "content_empty", "The message is empty."),
    CONTENT_TOO_LARGE(413, "dm.content_too_large", "content_too_large", "The message is too long."),
    REQUEST_FAILED(400, "ws.request_failed", "Refused for the reason in the details."),
    VALIDATION_FAILED(422, "validation_failed", "The details list the invalid fields."),
    LENGTH_REQUIRED(411, "length_required", "Send a Content-Length."),
    UNKNOWN_METHOD(404, "rpc.unknown_method", "No handler was added for this method."),
    INVALID_CID(400, "rpc.invalid_cid", "A call needs a cid of 1 to 64 printable ASCII characters."),
    UNSUPPORTED_PROTOCOL(400, "rpc.unsupported_protocol", "Only protocol 1 is spoken."),
    INVALID_PARAMS(400, "rpc.invalid_params", "Params are not an object."),
    USERNAME_TAKEN(409, "auth.username_taken", "The username is taken."),
    REGISTRATION_CLOSED(403, "auth.registration_closed", "The game admits no new players."),
    PASSWORD_REGISTRATION_DISABLED(403, "auth.password_registration_disabled", "The game admits no new passwords."),
    INVALID_CREDENTIALS(401, "auth.invalid_credentials", "Wrong username or password."),
    UNSUPPORTED_PROVIDER(401, "auth.unsupported_provider", "No such provider."),
    PROVIDER_REJECTED(401, "auth.provider_rejected", "The provider refused the token."),
    ALREADY_LINKED(409, "auth.provider_already_linked", "The identity is already linked."),
    IDENTITY_NOT_FOUND(404, "auth.identity_not_found", "That provider is not linked."),
    LAST_AUTH_METHOD(422, "auth.last_auth_method", "That is the only way left to sign in."),
    GUEST_DISABLED(403, "guest.disabled", "Guest sign-in is off."),
    INVALID_DEVICE_ID(400, "guest.invalid_device_id", "A device id has 1 to 255 bytes."),
    WEAK_DEVICE_SECRET(400, "guest.weak_device_secret", "A device secret is 32 to 128 bytes in padded base64."),
    INVALID_DEVICE_SECRET(401, "guest.invalid_device_secret", "Wrong device secret."),
    NOT_UNCLAIMED(409, "guest.not_unclaimed", "The player is not a guest."),
    PLAYER_NOT_FOUND(404, "player.not_found", "No such player."),
    CONFIRMATION_FAILED(403, "player.confirmation_failed", "Wrong password."),
    INSUFFICIENT_FUNDS(402, "economy.insufficient_funds", "The wallet holds too little."),
    LISTING_INACTIVE(400, "economy.listing_inactive", "The listing is not active."),
    PURCHASE_FAILED(500, "economy.purchase_failed", "No listing has that id."),
    INVALID_QUANTITY(400, "inventory.invalid_quantity", "Give an item and a quantity from 1 to 1,000,000."),
    INSUFFICIENT_QUANTITY(400, "inventory.insufficient_quantity", "The player has fewer than that."),
    ITEM_NOT_FOUND(404, "inventory.item_not_found", "No such item."),
    SAVE_NOT_FOUND(404, "save.not_found", "The slot is empty."),
    SAVE_TOO_LARGE(413, "save.too_large", "A save has at most 256 KiB."),
    VERSION_CONFLICT(409, "save.version_conflict", "The save has another version."),
    SLOT_LIMIT_REACHED(409, "save.slot_limit_reached", "A player has at most ten slots."),
    STORAGE_NOT_FOUND(404, "storage.not_found", "No such key."),
    STORAGE_FORBIDDEN(403, "storage.forbidden", "The key belongs to another player."),
    STORAGE_CONFLICT(500, "storage.conflict", "Several players have a value under that key."),
    STORAGE_INVALID_REQUEST(400, "storage.invalid_request", "The body is not an object."),
    INVALID_PERM(400, "storage.invalid_perm", "A permission is owner or public."),
    VALUE_TOO_LARGE(413, "storage.value_too_large", "A value has at most 256 KiB."),
    CLIENT_SUBMIT_DISABLED(
            403,
            "leaderboard.client_submit_disabled",
            "Only scripts submit, until server.data().allowClientScores(id)."),
    LEADERBOARD_CAPACITY(503, "leaderboard.capacity_reached", "Too many leaderboards are running."),
    NOTIFICATION_NOT_FOUND(404, "notification.not_found", "No such notification."),
    INVALID_FILTER(400, "ops.invalid_filter", "That filter takes a UUID."),
    OPS_INVALID_ID(400, "ops.invalid_id", "Not a UUID."),
    OPS_NOT_FOUND(404, "ops.not_found", "No such record."),
    UNKNOWN_SORT_FIELD(400, "ops.unknown_sort_field", "Cannot sort by that."),
    UNKNOWN_SORT_ORDER(400, "ops.unknown_sort_order", "The order is asc or desc."),
    CONFIRMATION_REQUIRED(400, "ops.confirmation_required", "Confirm with the username."),
    CONFIRMATION_MISMATCH(400, "ops.confirmation_mismatch", "That is not the player's username.");

    private final int status;

    private final String code;

    private final String reason;

    private final String message;

    ErrorCode(int status, String code, String message) {
        this(status, code, code, message);
    }

    ErrorCode(int status, String code, String reason, String message) {
        this.status = status;
        this.code = code;
        this.reason = reason;
        this.message = message;
    }

    public Refusal refusal() {
        return refusal(Json.object());
    }

    public Refusal refusal(JsonNode details) {
        return new Refusal(this.status, this.code, this.reason, this.message, details);
    }

    /** Refuses with this code if the condition holds. */
    public void throwIf(boolean condition) {
        if (condition) {
            throw refusal();
        }
    }

    /** Returns the value, or refuses with this code if there is none. */
    public <T> T throwIfNull(@Nullable T value) {
        if (value == null) {
            throw refusal();
        }
        return value;
    }

    public static void require(boolean condition, String reason) {
        if (!condition) {
            throw failed(reason);
        }
    }

    /** A socket refusal that has no code of its own. */
    public static Refusal failed(String reason) {
        return new Refusal(
                REQUEST_FAILED.status,
                REQUEST_FAILED.code,
                reason,
                REQUEST_FAILED.message,
                Json.object("reason", reason));
    }
}
