package dev.asobi.spring.http.worlds;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.http.internal.wire.ReplyField;
import dev.asobi.spring.protocol.WorldInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** Running worlds. Joining one takes a socket. */
@HttpExchange("/api/v1/worlds")
public interface WorldsApi {

    /** Lists the listed worlds. */
    default List<WorldInfo> list() {
        return list(null, null);
    }

    /** Lists the listed worlds; a {@code null} filter lets all through. */
    @GetExchange
    @ReplyField("worlds")
    List<WorldInfo> list(
            @RequestParam @Nullable String mode, @RequestParam("has_capacity") @Nullable Boolean hasCapacity);

    /** Returns a world, or fails with {@code world.not_found}. */
    @GetExchange("/{worldId}")
    WorldInfo get(@PathVariable String worldId);

    /**
     * Creates a world. Asobi 0.97 makes the world and then fails with {@code internal}, so do not repeat the call:
     * look in {@link #list()}, or create worlds over the socket.
     */
    @PostExchange
    WorldInfo create(@BodyField String mode);
}
