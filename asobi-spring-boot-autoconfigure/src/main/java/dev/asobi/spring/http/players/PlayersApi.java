package dev.asobi.spring.http.players;

import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;

/** Player profiles. */
@HttpExchange("/api/v1/players")
public interface PlayersApi {

    /** Returns any player's profile, or fails with {@code player.not_found}. */
    @GetExchange("/{playerId}")
    Player get(@PathVariable String playerId);
}
