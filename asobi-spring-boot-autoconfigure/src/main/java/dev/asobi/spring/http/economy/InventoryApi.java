package dev.asobi.spring.http.economy;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** The caller's items. */
@HttpExchange("/api/v1/inventory")
public interface InventoryApi {

    /** Lists the caller's stacks. */
    default List<InventoryItem> list() {
        return list(null);
    }

    /** Lists the caller's stacks, up to a limit. */
    @GetExchange
    @ReplyField("items")
    List<InventoryItem> list(@RequestParam @Nullable Integer limit);

    /** Uses up part of the stack with this {@link InventoryItem#id()}, and returns how many remain. */
    @PostExchange("/consume")
    @ReplyField("remaining_quantity")
    int consume(@BodyField String itemId, @BodyField int quantity);
}
