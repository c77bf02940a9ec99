package dev.asobi.spring.http.matches;

import dev.asobi.spring.http.internal.wire.BodyField;
import dev.asobi.spring.protocol.MatchmakerQueued;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.service.annotation.DeleteExchange;
import org.springframework.web.service.annotation.GetExchange;
import org.springframework.web.service.annotation.HttpExchange;
import org.springframework.web.service.annotation.PostExchange;

/** The matchmaker's tickets. Only a socket hears that a ticket was matched. */
@HttpExchange("/api/v1/matchmaker")
public interface MatchmakerApi {

    /** Queues for a mode, or returns the ticket that is already waiting. */
    default MatchmakerQueued queue(String mode) {
        return queue(mode, null);
    }

    /** Queues for a mode, with properties for the game's strategy to match on. */
    @PostExchange
    MatchmakerQueued queue(@BodyField String mode, @BodyField @Nullable Object properties);

    /** Returns a waiting ticket. Once matched, it fails with {@code matchmaker.ticket_not_found}. */
    @GetExchange("/{ticketId}")
    Ticket get(@PathVariable String ticketId);

    /** Withdraws a waiting ticket. */
    @DeleteExchange("/{ticketId}")
    void cancel(@PathVariable String ticketId);
}
