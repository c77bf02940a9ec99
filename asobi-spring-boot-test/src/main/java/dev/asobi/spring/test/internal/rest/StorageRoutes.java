package dev.asobi.spring.test.internal.rest;

import dev.asobi.spring.test.internal.data.Database;
import dev.asobi.spring.test.internal.data.Table;
import dev.asobi.spring.test.internal.net.ErrorCode;
import dev.asobi.spring.test.internal.net.Json;
import dev.asobi.spring.test.internal.net.Reply;
import dev.asobi.spring.test.internal.net.Request;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Saves, which are a player's own, and storage, whose keys all players share. */
public record StorageRoutes(Database database) {

    private static final int MAX_BYTES = 256 * 1024;

    private static final int MAX_SLOTS = 10;

    public void addTo(Router router) {
        router.player("GET", "/saves", this::listSaves);
        router.player("GET", "/saves/*", this::getSave);
        router.player("PUT", "/saves/*", this::putSave);
        router.player("GET", "/storage/*", this::listObjects);
        router.player("GET", "/storage/*/*", (request, caller) -> Reply.ok(existing(request, "read_perm", caller)));
        router.player("PUT", "/storage/*/*", this::putObject);
        router.player("DELETE", "/storage/*/*", this::deleteObject);
    }

    private Reply listSaves(Request request, Account caller) {
        Stream<ObjectNode> saves =
                this.database.saves.where("player_id", caller.id).sorted(Table.by("slot"));
        return Rows.list("saves", saves.map((save) -> save.deepCopy().retain("slot", "version", "updated_at")));
    }

    private Reply getSave(Request request, Account caller) {
        Optional<ObjectNode> save = this.database.saves.find(caller.id, request.segmentFromEnd(0));
        return Reply.ok(save.orElseThrow(ErrorCode.SAVE_NOT_FOUND::refusal));
    }

    private Reply putSave(Request request, Account caller) {
        JsonNode body = request.json();
        if (!body.isObject()) {
            return Reply.crash();
        }
        JsonNode data = content(body.path("data"), ErrorCode.SAVE_TOO_LARGE);
        String slot = request.segmentFromEnd(0);
        JsonNode current = this.database
                .saves
                .find(caller.id, slot)
                .map((save) -> save.path("version"))
                .orElse(null);
        if (current != null && body.has("version") && !current.equals(body.path("version"))) {
            throw ErrorCode.VERSION_CONFLICT.refusal(Json.object("current_version", current));
        }
        ErrorCode.SLOT_LIMIT_REACHED.throwIf(current == null
                && this.database.saves.where("player_id", caller.id).count() >= MAX_SLOTS);
        return Reply.ok(this.database.putSave(caller.id, slot, data));
    }

    private Reply putObject(Request request, Account caller) {
        JsonNode body = request.json();
        ErrorCode.STORAGE_INVALID_REQUEST.throwIf(!body.isObject());
        JsonNode value = content(body.path("value"), ErrorCode.VALUE_TOO_LARGE);
        String read = permission(body.path("read_perm"));
        String write = permission(body.path("write_perm"));
        String owner = find(request, "write_perm", caller)
                .map((object) -> object.path("player_id").asString())
                .orElse(caller.id);
        ObjectNode object =
                this.database.putStorage(owner, request.segmentFromEnd(1), request.segmentFromEnd(0), value);
        // Once anyone may write it, not even its owner can change who may.
        if (Table.has("write_perm", "owner").test(object)) {
            object.put("read_perm", read).put("write_perm", write);
        }
        return Reply.ok(object);
    }

    private Reply listObjects(Request request, Account caller) {
        Stream<ObjectNode> readable = this.database
                .storage
                .where("collection", request.segmentFromEnd(0))
                .filter((object) -> permits(object, "read_perm", caller));
        return Rows.list("objects", readable.limit(Rows.limit(request)));
    }

    private Reply deleteObject(Request request, Account caller) {
        this.database.storage.delete(existing(request, "write_perm", caller));
        return Reply.ok(Json.success());
    }

    private ObjectNode existing(Request request, String permission, Account caller) {
        return find(request, permission, caller).orElseThrow(ErrorCode.STORAGE_NOT_FOUND::refusal);
    }

    /** A script can give several players the same key, which no player can then use. The game's own values are hidden. */
    private Optional<ObjectNode> find(Request request, String permission, Account caller) {
        List<ObjectNode> found = this.database
                .storage
                .where("key", request.segmentFromEnd(0))
                .filter(Table.has("collection", request.segmentFromEnd(1)))
                .filter(Table.has("player_id", Table.ABSENT).negate())
                .toList();
        ErrorCode.STORAGE_CONFLICT.throwIf(found.size() > 1);
        ErrorCode.STORAGE_FORBIDDEN.throwIf(!found.isEmpty() && !permits(found.get(0), permission, caller));
        return found.stream().findFirst();
    }

    private static boolean permits(ObjectNode object, String permission, Account caller) {
        return Table.has(permission, "public")
                .or(Table.has("player_id", caller.id))
                .test(object);
    }

    private static String permission(JsonNode given) {
        String permission = given.isMissingNode() ? "owner" : given.isString() ? given.stringValue() : "";
        ErrorCode.INVALID_PERM.throwIf(!permission.matches("owner|public"));
        return permission;
    }

    private static JsonNode content(JsonNode given, ErrorCode tooLarge) {
        JsonNode content = given.isMissingNode() ? Json.object() : given;
        tooLarge.throwIf(Json.bytes(content).length > MAX_BYTES);
        return content;
    }
}
