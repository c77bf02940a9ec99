package dev.asobi.spring.client.internal;

import dev.asobi.spring.client.AsobiMatch;
import dev.asobi.spring.client.ListFilter;
import dev.asobi.spring.client.internal.input.Inputs;
import dev.asobi.spring.client.internal.placement.JoinRequest;
import dev.asobi.spring.client.internal.placement.PlaceType;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.MatchList;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.internal.OutgoingFrame;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The one implementation of {@link AsobiMatch}. It uses the client's parts under the client's lock. */
record DefaultAsobiMatch(ClientSession session) implements AsobiMatch {

    @Override
    public CompletableFuture<MatchmakerQueued> queue(String mode) {
        return queue(mode, Map.of());
    }

    @Override
    public CompletableFuture<MatchmakerQueued> queue(String mode, Map<String, ?> properties) {
        return this.session.requests.join(
                JoinRequest.byMode(PlaceType.QUEUE, mode, properties), MatchmakerQueued.class);
    }

    @Override
    public CompletableFuture<Void> cancel() {
        return this.session.requests.leave(PlaceType.QUEUE, null);
    }

    @Override
    public CompletableFuture<Void> cancel(String ticketId) {
        return this.session.requests.leave(PlaceType.QUEUE, ticketId);
    }

    @Override
    public CompletableFuture<MatchInfo> join(String matchId) {
        return join(matchId, Map.of());
    }

    @Override
    public CompletableFuture<MatchInfo> join(String matchId, Map<String, ?> ctx) {
        return this.session.requests.join(JoinRequest.byId(PlaceType.MATCH, matchId, ctx), MatchInfo.class);
    }

    @Override
    public CompletableFuture<MatchInfo> findOrCreate(String mode) {
        return findOrCreate(mode, Map.of());
    }

    @Override
    public CompletableFuture<MatchInfo> findOrCreate(String mode, Map<String, ?> ctx) {
        return this.session.requests.join(JoinRequest.byMode(PlaceType.MATCH, mode, ctx), MatchInfo.class);
    }

    @Override
    public CompletableFuture<List<MatchInfo>> list() {
        return list(ListFilter.any());
    }

    @Override
    public CompletableFuture<List<MatchInfo>> list(ListFilter filter) {
        return this.session.requests.request(
                "match.list",
                filter.toMap(),
                (reply) -> reply.payload().as(MatchList.class).matches());
    }

    @Override
    public CompletableFuture<Void> leave() {
        return this.session.requests.leave(PlaceType.MATCH, null);
    }

    @Override
    public boolean input(Object input) {
        OutgoingFrame frame = this.session.requests.frame(Inputs.MATCH_INPUT, input);
        synchronized (this.session) {
            return this.session.inputs.match(frame, input);
        }
    }

    @Override
    public Optional<MatchState> state() {
        return latest().flatMap(MatchSnapshot::state);
    }

    @Override
    public List<String> players() {
        return latest().map(MatchSnapshot::players).orElse(List.of());
    }

    private Optional<MatchSnapshot> latest() {
        return Optional.ofNullable(this.session.matchFeed.latest());
    }

    @Override
    public CompletableFuture<Void> vote(String voteId, String optionId) {
        return this.session.requests.request("vote.cast", Map.of("vote_id", voteId, "option_id", optionId), Void.class);
    }

    @Override
    public CompletableFuture<Void> vote(String voteId, List<String> optionIds) {
        return this.session.requests.request(
                "vote.cast", Map.of("vote_id", voteId, "option_id", optionIds), Void.class);
    }

    @Override
    public CompletableFuture<Void> veto(String voteId) {
        return this.session.requests.request("vote.veto", Map.of("vote_id", voteId), Void.class);
    }
}
