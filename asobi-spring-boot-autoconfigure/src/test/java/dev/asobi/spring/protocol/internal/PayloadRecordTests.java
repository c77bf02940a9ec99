package dev.asobi.spring.protocol.internal;

import static dev.asobi.spring.protocol.internal.WireSamples.text;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.ChatChannel;
import dev.asobi.spring.protocol.ChatMessage;
import dev.asobi.spring.protocol.Confirmation;
import dev.asobi.spring.protocol.DirectMessage;
import dev.asobi.spring.protocol.DirectMessageSent;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.GameEntity;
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
import dev.asobi.spring.protocol.Zone;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PayloadRecordTests {

    private static final Map<String, Class<?>> RECORDS = Map.ofEntries(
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
            entry("world.tick", WorldTick.class));

    private final FrameDecoder decoder = new FrameDecoder(new AsobiJson());

    @Test
    void everyUpstreamFrameBindsToItsRecord() throws IOException {
        try (Stream<Path> files = Files.list(WireSamples.fixture("frames"))) {
            assertThat(files)
                    .hasSameSizeAs(RECORDS.keySet())
                    .allSatisfy((file) ->
                            assertBinds(this.decoder.decode(ByteBuffer.wrap(Files.readAllBytes(file)), false)));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"chat", "match", "matchmaker", "rpc", "session", "world-walk", "world-reconnect", "join-limit"})
    void everyRecordedFrameBindsToItsRecord(String recording) throws IOException {
        Stream<Frame> frames = WireSamples.recording(recording).stream()
                .filter((line) -> line.has("recv"))
                .map((line) -> this.decoder.decode(ByteBuffer.wrap(WireSamples.received(line)), false))
                .filter((frame) -> RECORDS.containsKey(frame.type()));

        assertThat(frames).isNotEmpty().allSatisfy(PayloadRecordTests::assertBinds);
    }

    /** Every text, number and boolean at the top of the payload must turn up in the record. */
    private static void assertBinds(Frame frame) {
        String record = frame.payload().as(RECORDS.get(frame.type())).toString();
        frame.payload().json().properties().forEach((property) -> {
            JsonNode value = property.getValue();
            boolean time = property.getKey().equals("ts") || property.getKey().endsWith("_at");
            if (value.isValueNode() && !value.isNull() && !value.asString().equals("undefined")) {
                assertThat(record)
                        .as("%s of %s", property.getKey(), frame.type())
                        .contains(
                                (time && value.isNumber())
                                        ? Instant.ofEpochMilli(value.asLong()).toString()
                                        : value.asString());
            }
        });
    }

    @Test
    void undefinedIsNullOnlyWhereNullIsAllowed() {
        assertThat(payload("{'match_id':'undefined','mode':'undefined','player_ids':{}}")
                        .as(Matched.class))
                .isEqualTo(new Matched("undefined", null, List.of()));
    }

    @Test
    void aMissingRequiredFieldIsAMismatchThatNamesIt() {
        assertThatExceptionOfType(AsobiException.class)
                .isThrownBy(() -> payload("{'mode':'demo'}").as(Matched.class))
                .withMessageContaining("match_id")
                .extracting(AsobiException::code)
                .isEqualTo("payload_mismatch");
    }

    @Test
    void readsTimesWithUnpaddedSecondsAndTerrainAsBytes() {
        assertThat(payload("{'ts':'2026-01-02T03:04:5Z'}").as(Heartbeat.class).ts())
                .isEqualTo("2026-01-02T03:04:05Z");
        assertThat(payload("{'coords':[1,2],'data':'AQID'}").as(WorldTerrain.class))
                .isEqualTo(new WorldTerrain(new Zone(1, 2), new byte[] {1, 2, 3}));
    }

    @Test
    void aGamesTypeIsSnakeCaseAndToleratesLua() {
        assertThat(payload("{'hit_points':3.0,'items':{},'stats':[],'extra':1}").as(Loot.class))
                .isEqualTo(new Loot(3, false, List.of(), Map.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'tick':7,'players':{'p':{'x':1}}}", "{'tick':7.0,'entities':[{'id':'p','x':1.0}]}"})
    void findsTheEntitiesOfAMatch(String json) {
        MatchState state = payload(json).as(MatchState.class);

        assertThat(state.tick()).isEqualTo(7);
        assertThat(state.get("p")).map(GameEntity::x).contains(1.0);
    }

    @Test
    void aRefusalKeepsItsCodeAndReasonEvenFromAnOldServer() {
        AsobiException current = Refusals.of(
                "world.join",
                text(
                        this.decoder,
                        "{'type':'error','payload':{'reason':'r','error':{'code':'c','message':'m','details':{'k':'v'}}}}"));
        AsobiException old = Refusals.of("world.join", text(this.decoder, "{'type':'error','payload':{'reason':'r'}}"));
        AsobiException rpc = Refusals.of(
                "a.b", text(this.decoder, "{'type':'rpc.error','payload':{'error':{'code':'c','details':[]}}}"));

        assertThat(List.of(current, old, rpc))
                .extracting(AsobiException::code, AsobiException::reason, AsobiException::details)
                .containsExactly(
                        tuple("c", "r", Map.of("k", "v")), tuple("r", "r", Map.of()), tuple("c", "c", Map.of()));
        assertThat(rpc).isInstanceOf(AsobiRpcException.class);
    }

    private GameData payload(String json) {
        return text(this.decoder, "{'type':'t','payload':" + json + "}").payload();
    }

    record Loot(int hitPoints, boolean rare, List<String> items, Map<String, Integer> stats) {}
}
