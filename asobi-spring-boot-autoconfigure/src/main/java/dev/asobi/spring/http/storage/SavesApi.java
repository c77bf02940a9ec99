package dev.asobi.spring.http.storage;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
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

    /** Writes a slot, whatever it holds. */
    @PutExchange("/{slot}")
    Save put(@PathVariable String slot, @BodyField(stored = true) Object data);

    /**
     * Writes a slot that is empty or still at this version. Otherwise fails with {@code save.version_conflict}, whose
     * details hold the {@code current_version}.
     */
    @PutExchange("/{slot}")
    Save put(@PathVariable String slot, @BodyField(stored = true) Object data, @BodyField int version);
}
