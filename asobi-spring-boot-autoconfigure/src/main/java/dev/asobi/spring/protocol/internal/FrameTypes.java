package dev.asobi.spring.protocol.internal;

import static java.util.Map.entry;

import dev.asobi.spring.protocol.ChatChannel;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.Confirmation;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.DirectMessageSent;
import dev.asobi.spring.protocol.Heartbeat;
import dev.asobi.spring.protocol.MatchFinished;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.MatchList;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.MatchmakerExpired;
import dev.asobi.spring.protocol.MatchmakerFailed;
import dev.asobi.spring.protocol.MatchmakerQueued;
import dev.asobi.spring.protocol.ModuleEvent;
import dev.asobi.spring.protocol.NewNotification;
import dev.asobi.spring.protocol.Presence;
import dev.asobi.spring.protocol.RpcResult;
import dev.asobi.spring.protocol.ScriptError;
import dev.asobi.spring.protocol.ScriptMessage;
import dev.asobi.spring.protocol.ServerError;
import dev.asobi.spring.protocol.SessionConnected;
import dev.asobi.spring.protocol.VoteResult;
import dev.asobi.spring.protocol.VoteStart;
import dev.asobi.spring.protocol.VoteTally;
import dev.asobi.spring.protocol.VoteVetoed;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.WorldFinished;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.WorldList;
import dev.asobi.spring.protocol.WorldPhase;
import dev.asobi.spring.protocol.WorldTerrain;
import dev.asobi.spring.protocol.WorldTick;
import java.util.Map;

/**
 * The frames that the server defines, and the record of each. A game adds types of its own.
 *
 * <p>To add a frame type, write its record in {@code dev.asobi.spring.protocol} and add one entry here. Listener
 * checks, meters and native hints all read this table, and the decoder needs no change. Tests then ask for a sample
 * of the frame and for its row in {@code docs/listeners.md}. Only a frame that moves the player needs more, which
 * is a case in placement's {@code Places}.
 */
public final class FrameTypes {

    public static final Map<String, Class<?>> RECORDS = Map.ofEntries(
            entry("chat.joined", ChatChannel.class),
            entry("chat.left", ChatChannel.class),
            entry("chat.message", ChatMessage.class),
            entry("dm.message", DirectMessage.class),
            entry("dm.sent", DirectMessageSent.class),
            entry("error", ServerError.class),
            entry("game.error", ScriptError.class),
            entry("game.message", ScriptMessage.class),
            entry("match.finished", MatchFinished.class),
            entry("match.joined", MatchInfo.class),
            entry("match.left", Confirmation.class),
            entry("match.list", MatchList.class),
            entry("match.matched", Matched.class),
            entry("match.matchmaker_expired", MatchmakerExpired.class),
            entry("match.matchmaker_failed", MatchmakerFailed.class),
            entry("match.state", MatchState.class),
            entry("match.vote_result", VoteResult.class),
            entry("match.vote_start", VoteStart.class),
            entry("match.vote_tally", VoteTally.class),
            entry("match.vote_vetoed", VoteVetoed.class),
            entry("matchmaker.queued", MatchmakerQueued.class),
            entry("matchmaker.removed", Confirmation.class),
            entry("module.error", ScriptError.class),
            entry("module.event", ModuleEvent.class),
            entry("module.message", ScriptMessage.class),
            entry("notification.new", NewNotification.class),
            entry("presence.updated", Presence.class),
            entry("rpc.error", ServerError.class),
            entry("rpc.ok", RpcResult.class),
            entry("session.connected", SessionConnected.class),
            entry("session.heartbeat", Heartbeat.class),
            entry("vote.cast_ok", Confirmation.class),
            entry("vote.veto_ok", Confirmation.class),
            entry("world.ack", WorldAck.class),
            entry("world.finished", WorldFinished.class),
            entry("world.joined", WorldInfo.class),
            entry("world.left", Confirmation.class),
            entry("world.list", WorldList.class),
            entry("world.phase_changed", WorldPhase.class),
            entry("world.terrain", WorldTerrain.class),
            entry("world.tick", WorldTick.class),
            entry("world.vote_result", VoteResult.class),
            entry("world.vote_start", VoteStart.class),
            entry("world.vote_tally", VoteTally.class),
            entry("world.vote_vetoed", VoteVetoed.class));

    private FrameTypes() {}
}
