package dev.asobi.spring.protocol.internal;

import static dev.asobi.spring.protocol.internal.WireSamples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiRpcException;
import dev.asobi.spring.protocol.GameData;
import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.Heartbeat;
import dev.asobi.spring.protocol.MatchInfo;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.Matched;
import dev.asobi.spring.protocol.NewNotification;
import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.WorldTerrain;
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

    private final FrameDecoder decoder = new FrameDecoder(new AsobiJson());

    @Test
    void everyUpstreamFrameBindsToItsRecord() throws IOException {
        try (Stream<Path> files = Files.list(WireSamples.fixture("frames"))) {
            assertThat(files)
                    .hasSameSizeAs(WireSamples.typesWithFixtures())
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
                .filter((frame) -> FrameTypes.RECORDS.containsKey(frame.type()));

        assertThat(frames).isNotEmpty().allSatisfy(PayloadRecordTests::assertBinds);
    }

    /** Every text, number and boolean at the top of the payload must turn up in the record. */
    private static void assertBinds(Frame frame) {
        String record = frame.payload().as(FrameTypes.RECORDS.get(frame.type())).toString();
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

    @Test
    void aNotificationWithNoContentHasNullData() {
        assertThat(payload("{'id':'n'}").as(NewNotification.class).content().isNull())
                .isTrue();
    }

    @Test
    void aWorldAndAMatchCarryTheirPhase() {
        String phase = "'phase':{'status':'active','phase':'round','remaining_ms':2000}";

        assertThat(payload("{'world_id':'w'," + phase + "}").as(WorldInfo.class))
                .extracting("phase.phase", "phase.status")
                .containsExactly("round", "active");
        assertThat(payload("{'match_id':'m'," + phase + "}").as(MatchInfo.class))
                .extracting("phase.phase", "phase.status")
                .containsExactly("round", "active");
        assertThat(payload("{'world_id':'w'}").as(WorldInfo.class))
                .isEqualTo(new WorldInfo("w", null, null, 0, 0, List.of(), 0, null, null, null, null));
        assertThat(payload("{'match_id':'m'}").as(MatchInfo.class))
                .isEqualTo(new MatchInfo("m", null, null, 0, 0, List.of(), null, null, null));
    }

    @ParameterizedTest
    @ValueSource(strings = {"vote_start", "vote_tally", "vote_result", "vote_vetoed"})
    void aVoteInAWorldHasTheRecordsOfOneInAMatch(String event) {
        assertThat(FrameTypes.RECORDS).containsEntry("world." + event, FrameTypes.RECORDS.get("match." + event));
    }

    private GameData payload(String json) {
        return text(this.decoder, "{'type':'t','payload':" + json + "}").payload();
    }

    record Loot(int hitPoints, boolean rare, List<String> items, Map<String, Integer> stats) {}
}
