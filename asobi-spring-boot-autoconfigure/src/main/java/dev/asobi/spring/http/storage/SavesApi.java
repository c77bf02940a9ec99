package dev.asobi.spring.http.storage;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import java.util.function.UnaryOperator;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PutExchange;

/** The caller's cloud saves: up to ten slots of 256 KiB, none of which can be deleted. */
@HttpExchange("/api/v1/saves")
public interface SavesApi {

    /** Lists the slots in use, without their data. */
    @GetExchange
    @ReplyField("saves")
    List<SaveSlot> list();

    /** Returns a save, or fails with {@code save.not_found}. */
    @GetExchange("/{slot}")
    Save get(@PathVariable String slot);

    /**
     * Reads a save, changes it and writes it back. Only what the change altered is written: fields that the type lacks
     * stay, at any depth, and every key keeps its spelling. A new key is spelt like its neighbours.
     *
     * <p>An element of a list that is still the same instance keeps its fields wherever it moves. A changed copy is
     * recognized by its {@code id}, or else by its first text, or else by its position. If one with no {@code id} would
     * lose fields because it seems replaced, or could get those of a similar one, the call fails with
     * {@code invalid_payload}.
     *
     * <p>If the save is written meanwhile, the change runs again on the new one, and the tenth conflict is thrown. The
     * server compares and writes in two steps, so it can miss a write at the very same moment. The writes of one
     * application are sent one at a time, and so never miss each other.
     *
     * @param <T> the type to bind to
     * @param slot the slot, which must hold a save, or the call fails with {@code save.not_found}
     * @param type the type to bind to
     * @param change returns the new value, and may run more than once
     * @return the save as written
     */
    <T> Save update(String slot, Class<T> type, UnaryOperator<T> change);

    /**
     * Replaces all that a slot holds. If the data has a record or bean in it, the slot is read first, so that the keys keep
     * their spelling. In an empty slot they are in snake_case.
     */
    @PutExchange("/{slot}")
    Save put(@PathVariable String slot, @BodyField(stored = true) Object data);

    /**
     * Writes a slot that is empty or still at this version. Otherwise fails with {@code save.version_conflict}, whose
     * details hold the {@code current_version}.
     */
    @PutExchange("/{slot}")
    Save put(@PathVariable String slot, @BodyField(stored = true) Object data, @BodyField int version);
}
