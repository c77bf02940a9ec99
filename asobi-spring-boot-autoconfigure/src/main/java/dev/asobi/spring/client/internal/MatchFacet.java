package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiMatch;
import dev.asobi.spring.client.AsobiPlace.Kind;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.MatchList;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.internal.Frame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The one implementation of {@link AsobiMatch}. */
final class MatchFacet implements AsobiMatch {

    private final Player player;

    MatchFacet(Player player) {
        this.player = player;
    }

    @Override
    public CompletableFuture<MatchmakerQueued> queue(String mode) {
        return queue(mode, Map.of());
    }

    @Override
    public CompletableFuture<MatchmakerQueued> queue(String mode, Map<String, ?> properties) {
        return enter(Entry.byMode(Kind.QUEUE, mode, properties), MatchmakerQueued.class);
    }

    @Override
    public CompletableFuture<Void> cancel() {
        synchronized (this.player) {
            // A ticket still on its way has no id to cancel by.
            CompletableFuture<?> cancelled = this.player
                    .reentry
                    .queueing()
                    .handle((reply, failure) -> true)
                    .thenCompose((settled) -> {
                        Seat ticket = this.player.places.seat(Kind.QUEUE);
                        if (ticket == null || ticket.id == null) {
                            this.player.places.leave(Kind.QUEUE);
                            this.player.settle(null);
                            return CompletableFuture.<Frame>completedFuture(null);
                        }
                        return remove(ticket.id);
                    });
            return this.player.requests.handOver(cancelled, (reply) -> null);
        }
    }

    @Override
    public CompletableFuture<Void> cancel(String ticketId) {
        return this.player.requests.submit(() -> remove(ticketId), Void.class);
    }

    private CompletableFuture<Frame> remove(String ticketId) {
        CompletableFuture<Frame> reply =
                this.player.requests.call("matchmaker.remove", Map.of("ticket_id", ticketId), ticketId);
        Seat ticket = this.player.places.seat(Kind.QUEUE);
        if (ticket != null && ticketId.equals(ticket.id)) {
            this.player.places.leave(Kind.QUEUE);
            this.player.settle(null);
        }
        return reply;
    }

    @Override
    public CompletableFuture<MatchInfo> join(String matchId) {
        return join(matchId, Map.of());
    }

    @Override
    public CompletableFuture<MatchInfo> join(String matchId, Map<String, ?> ctx) {
        return enter(Entry.byId(Kind.MATCH, matchId, ctx), MatchInfo.class);
    }

    @Override
    public CompletableFuture<MatchInfo> findOrCreate(String mode) {
        return findOrCreate(mode, Map.of());
    }

    @Override
    public CompletableFuture<MatchInfo> findOrCreate(String mode, Map<String, ?> ctx) {
        return enter(Entry.byMode(Kind.MATCH, mode, ctx), MatchInfo.class);
    }

    private <T> CompletableFuture<T> enter(Entry entry, Class<T> replyType) {
        return this.player.requests.submit(() -> this.player.reentry.enter(entry), replyType);
    }

    @Override
    public CompletableFuture<List<MatchInfo>> list() {
        return list(ListFilter.any());
    }

    @Override
    public CompletableFuture<List<MatchInfo>> list(ListFilter filter) {
        return this.player.requests.submit(
                () -> this.player.requests.call("match.list", filter.toMap(), null),
                (reply) -> reply.payload().as(MatchList.class).matches());
    }

    @Override
    public CompletableFuture<Void> leave() {
        return this.player.requests.submit(() -> this.player.reentry.leave(Kind.MATCH), Void.class);
    }

    @Override
    public boolean input(Object input) {
        return this.player.inputs.match(input);
    }

    @Override
    public CompletableFuture<Void> vote(String voteId, String optionId) {
        return this.player.requests.request("vote.cast", Map.of("vote_id", voteId, "option_id", optionId), Void.class);
    }

    @Override
    public CompletableFuture<Void> vote(String voteId, List<String> optionIds) {
        return this.player.requests.request("vote.cast", Map.of("vote_id", voteId, "option_id", optionIds), Void.class);
    }

    @Override
    public CompletableFuture<Void> veto(String voteId) {
        return this.player.requests.request("vote.veto", Map.of("vote_id", voteId), Void.class);
    }
}
