package dev.asobi.spring.http.storage;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.DeleteExchange;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PutExchange;

/**
 * Key-value storage, for values of up to 256 KiB. All players share the keys: the first to write one owns it, so put
 * the player's id in a key that each player needs.
 */
@HttpExchange("/api/v1/storage/{collection}")
public interface StorageApi {

    /** Lists the objects of a collection that the caller may read. */
    default List<StorageObject> list(String collection) {
        return list(collection, null);
    }

    /** Lists the objects of a collection that the caller may read, up to a limit. */
    @GetExchange
    @ReplyField("objects")
    List<StorageObject> list(@PathVariable String collection, @RequestParam @Nullable Integer limit);

    /** Returns an object, or fails with {@code storage.not_found} or {@code storage.forbidden}. */
    @GetExchange("/{key}")
    StorageObject get(@PathVariable String collection, @PathVariable String key);

    /**
     * Reads a value, changes it and writes it back as {@link SavesApi#update} does, and keeps its permissions. The server
     * checks no version here, so a write between the two steps is lost.
     *
     * @param <T> the type to bind to
     * @param collection the collection
     * @param key the key, which must exist, or the call fails with {@code storage.not_found}
     * @param type the type to bind to
     * @param change returns the new value
     * @return the object as written
     */
    <T> StorageObject update(String collection, String key, Class<T> type, UnaryOperator<T> change);

    /** Writes a value that only its owner may read and write. This also takes back an earlier public read. */
    default StorageObject put(String collection, String key, Object value) {
        return put(collection, key, value, null, null);
    }

    /**
     * Writes a value, where a {@code null} permission means the owner's. Once anyone may write an object, its
     * permissions no longer change. Keys keep their spelling, as in {@link SavesApi#put(String, Object)}.
     */
    @PutExchange("/{key}")
    StorageObject put(
            @PathVariable String collection,
            @PathVariable String key,
            @BodyField(stored = true) Object value,
            @BodyField StorageObject.@Nullable Permission readPerm,
            @BodyField StorageObject.@Nullable Permission writePerm);

    /** Deletes an object that the caller may write. */
    @DeleteExchange("/{key}")
    void delete(@PathVariable String collection, @PathVariable String key);
}
