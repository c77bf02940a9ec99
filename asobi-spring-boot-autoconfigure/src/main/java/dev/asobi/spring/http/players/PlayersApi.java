package dev.asobi.spring.http.players;

import dev.asobi.spring.http.internal.wire.BodyField;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PutExchange;

/** Player profiles. */
@HttpExchange("/api/v1/players")
public interface PlayersApi {

    /** Returns any player's profile, or fails with {@code player.not_found}. */
    @GetExchange("/{playerId}")
    Player get(@PathVariable String playerId);

    /** Changes the caller's own profile. Any other id is {@code forbidden}. */
    @PutExchange("/{playerId}")
    Player update(@PathVariable String playerId, @BodyField ProfileUpdate update);
}
