package dev.asobi.spring.http.internal;

import dev.asobi.spring.http.players.Player;
import dev.asobi.spring.http.players.PlayersApi;
import dev.asobi.spring.http.players.ProfileUpdate;
import dev.asobi.spring.http.storage.Save;
import dev.asobi.spring.http.storage.SaveSlot;
import dev.asobi.spring.http.storage.SavesApi;
import dev.asobi.spring.http.storage.StorageApi;
import dev.asobi.spring.http.storage.StorageObject;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.DataUpdate;
import dev.asobi.spring.protocol.internal.WrittenValue;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.util.Assert;
import tools.jackson.databind.JsonNode;

/** Wraps the routes that overwrite a game's data, for the calls that have to read it first. */
final class StoredData {

    private static final int MAX_UPDATE_ATTEMPTS = 10;

    private StoredData() {}

    /** Writes a value in the spelling of the one that it replaces, which is fetched only if that can matter. */
    private static JsonNode replacing(Supplier<GameData> stored, Object value, AsobiJson json) {
        WrittenValue written = new WrittenValue(value, json);
        try {
            return written.hasPropertyNames() ? written.spelledLike(stored.get().json()) : written.tree();
        } catch (AsobiException ex) {
            // There is nothing to replace, or the caller may write it but not read it.
            if (HttpStatus.NOT_FOUND.equals(ex.status()) || ex.code().equals("storage.forbidden")) {
                return written.tree();
            }
            throw ex;
        }
    }

    record DefaultSavesApi(SavesApi routes, AsobiJson json, SaveWrites writes, Bearer bearer) implements SavesApi {

        @Override
        public List<SaveSlot> list() {
            return this.routes.list();
        }

        @Override
        public Save get(String slot) {
            return this.routes.get(slot);
        }

        @Override
        public Save put(String slot, Object data) {
            JsonNode spelled = spelled(slot, data);
            return write(slot, () -> this.routes.put(slot, spelled));
        }

        @Override
        public Save put(String slot, Object data, int version) {
            JsonNode spelled = spelled(slot, data);
            return write(slot, () -> this.routes.put(slot, spelled, version));
        }

        private Save write(String slot, Supplier<Save> put) {
            return this.writes.run(this.bearer.playerId(), slot, put);
        }

        private JsonNode spelled(String slot, Object data) {
            Assert.notNull(data, "'data' must not be null");
            return replacing(() -> get(slot).data(), data, this.json);
        }

        @Override
        public <T> Save update(String slot, Class<T> type, UnaryOperator<T> change) {
            for (int attempt = 1; ; attempt++) {
                Save save = get(slot);
                JsonNode data = DataUpdate.apply(save.data(), type, change, this.json);
                try {
                    return write(slot, () -> this.routes.put(slot, data, save.version()));
                } catch (AsobiException ex) {
                    if (attempt == MAX_UPDATE_ATTEMPTS || !ex.code().equals("save.version_conflict")) {
                        throw ex;
                    }
                }
            }
        }
    }

    record DefaultStorageApi(StorageApi routes, AsobiJson json) implements StorageApi {

        @Override
        public List<StorageObject> list(String collection, @Nullable Integer limit) {
            return this.routes.list(collection, limit);
        }

        @Override
        public StorageObject get(String collection, String key) {
            return this.routes.get(collection, key);
        }

        @Override
        public StorageObject put(
                String collection,
                String key,
                Object value,
                StorageObject.@Nullable Permission readPerm,
                StorageObject.@Nullable Permission writePerm) {
            Assert.notNull(value, "'value' must not be null");
            JsonNode spelled = replacing(() -> get(collection, key).value(), value, this.json);
            return this.routes.put(collection, key, spelled, readPerm, writePerm);
        }

        @Override
        public <T> StorageObject update(String collection, String key, Class<T> type, UnaryOperator<T> change) {
            StorageObject stored = get(collection, key);
            JsonNode value = DataUpdate.apply(stored.value(), type, change, this.json);
            return this.routes.put(collection, key, value, stored.readPerm(), stored.writePerm());
        }

        @Override
        public void delete(String collection, String key) {
            this.routes.delete(collection, key);
        }
    }

    record DefaultPlayersApi(PlayersApi routes, AsobiJson json) implements PlayersApi {

        @Override
        public Player get(String playerId) {
            return this.routes.get(playerId);
        }

        @Override
        public Player update(String playerId, ProfileUpdate update) {
            Assert.notNull(update, "'update' must not be null");
            Object metadata = update.changes().get("metadata");
            return this.routes.update(
                    playerId,
                    (metadata != null)
                            ? update.metadata(replacing(() -> get(playerId).metadata(), metadata, this.json))
                            : update);
        }
    }
}
