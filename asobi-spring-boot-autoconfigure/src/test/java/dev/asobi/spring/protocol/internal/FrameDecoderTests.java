package dev.asobi.spring.protocol.internal;

import static dev.asobi.spring.protocol.internal.WireSamples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.entry;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.MatchState;
import dev.asobi.spring.protocol.WorldAck;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class FrameDecoderTests {

    private static final String TICK =
            "{'zone':[1,-2],'frame_seq':7,'kf':false,'tick':42,'updates':[{'x':1.5,'hp':3,'id':'a','op':'u'}]}";

    private final FrameDecoder decoder = new FrameDecoder(new AsobiJson());

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'payload':%s,'type':'world.tick'}",
                "{'type':'world.tick','payload':%s}",
                " { 'payload' : %s , 'later':{'a':[1]}, 'type' : 'world.tick' } "
            })
    void readsATickInAnyKeyOrder(String envelope) {
        Frame frame = text(this.decoder, envelope.formatted(TICK));

        assertThat(frame.payload().as(WorldTick.class))
                .isEqualTo(new WorldTick(
                        new Zone(1, -2),
                        7L,
                        false,
                        42,
                        List.of(new WorldTick.Update(WorldTick.Op.UPDATE, "a", Map.of("x", 1.5, "hp", 3L)))));
        assertThat(frame.payload().json().at("/updates/0/x").asDouble()).isEqualTo(1.5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'a':[1,{'b':'}'}]}", "[1,2]", "'Åsa \\u0041'", "12.5", "7", "true"})
    void keepsAPayloadOfAnyShapeWhereverItStands(String payload) {
        JsonNode expected = new JsonMapper().readTree(payload.replace('\'', '"'));

        assertThat(text(this.decoder, "{'payload':" + payload + ",'type':'t'}")
                        .payload()
                        .json()
                        .toString())
                .isEqualTo(expected.toString());
        assertThat(text(this.decoder, "{'type':'t','payload': " + payload + "}")
                        .payload()
                        .json()
                        .toString())
                .isEqualTo(expected.toString());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'payload':{'seq':0,'tick':0},'type':'world.ack'}",
                "{'payload':{'seq':9007199254740991,'tick':33},'type':'world.ack'}",
                "{'payload':{'seq':1234567890123456789,'tick':33},'type':'world.ack'}",
                "{'payload':{'seq':-4,'tick':33},'type':'world.ack'}",
                "{'payload':{'seq':4,'tick':33,'zone':[1,2]},'type':'world.ack'}",
                "{'payload':{'seq':4,'tick':33},'type':'world.acks'}",
                "{'type':'world.ack','payload':{'tick':33,'seq':4}}"
            })
    void anAckReadsAsAnyParserWouldReadIt(String text) {
        JsonNode expected = new JsonMapper().readTree(text.replace('\'', '"'));
        Frame frame = text(this.decoder, text);
        assertThat(frame.type()).isEqualTo(expected.path("type").asString());
        assertThat(frame.payload().json()).isEqualTo(expected.path("payload"));
        assertThat(frame.payload().as(WorldAck.class))
                .isEqualTo(new WorldAck(
                        expected.at("/payload/tick").asLong(),
                        expected.at("/payload/seq").asLong()));
    }

    @Test
    void thePlayersOfAMatchShareOneReadingOfItsState() {
        String state = "{'payload':{'tick':3,'players':{'a':{'x':1}}},'type':'match.state'}";
        MatchState first = text(this.decoder, state).payload().as(MatchState.class);
        assertThat(text(this.decoder, state).payload().as(MatchState.class)).isSameAs(first);
        assertThat(text(this.decoder, state.replace("'x':1", "'x':2"))
                        .payload()
                        .as(MatchState.class)
                        .entities())
                .extracting(GameEntity::x)
                .containsExactly(2.0);
    }

    @Test
    void aMissingPayloadIsAnEmptyObject() {
        Frame frame = text(this.decoder, "{'type':'t','cid':'9','payload':null}");

        assertThat(frame.cid()).isEqualTo("9");
        assertThat(frame.payload()).hasToString("{}");
    }

    @Test
    void aGamesOwnIdAndOpStayFieldsAndUnknownOpsAreSkipped() {
        WorldTick tick = tick(
                "{'updates':[{'id':'mine','op':'dig','id':'a','op':'a'},{'id':'b','op':'z'},{'id':5,'id':'c','op':'u'}]}");

        assertThat(tick.updates()).extracting(WorldTick.Update::id).containsExactly("a", "c");
        assertThat(tick.updates().get(0).fields()).containsOnly(entry("id", "mine"), entry("op", "dig"));
        assertThat(tick.updates().get(1).fields()).containsOnly(entry("id", 5L));
    }

    @Test
    void luasEmptyTableIsAnEmptyListOfUpdates() {
        assertThat(tick("{'tick':1,'updates':{}}").updates()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "nonsense",
                "[]",
                "{}",
                "{'type':1}",
                "{'type':'t','cid':{}}",
                "{'type':'t'} {}",
                "{'payload':{'seq':4,'tick':3},'type':'world.ack'} {}",
                "{'payload':{'seq':04,'tick':3},'type':'world.ack'}",
                "{'payload':{'seq':,'tick':3},'type':'world.ack'}",
                "{'payload':{'seq':4,'tick':3",
                "{'type':'t','payload':{",
                "{'type':'world.tick'}"
            })
    void refusesWhatIsNotAFrame(String frame) {
        assertThatExceptionOfType(MalformedFrameException.class).isThrownBy(() -> text(this.decoder, frame));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[]",
                "{'zone':'here'}",
                "{'zone':[1]}",
                "{'zone':[1,2,3]}",
                "{'zone':[1,99999999999]}",
                "{'frame_seq':'1'}",
                "{'kf':1}",
                "{'updates':7}",
                "{'updates':{'a':1}}",
                "{'updates':[1]}",
                "{'updates':[{'op':'a'}]}"
            })
    void refusesATickWithFieldsOfTheWrongType(String payload) {
        assertThatExceptionOfType(MalformedFrameException.class).isThrownBy(() -> tick(payload));
    }

    @Test
    void refusesNestingPastTheLimit() {
        String deep = "[".repeat(AsobiJson.MAX_DEPTH) + "]".repeat(AsobiJson.MAX_DEPTH);

        assertThatExceptionOfType(MalformedFrameException.class)
                .isThrownBy(() -> text(this.decoder, "{'type':'t','payload':" + deep + "}"))
                .withMessageContaining("depth");
    }

    @Test
    void theSameTickIsDecodedOnceAndTheBufferIsLeftAlone() {
        byte[] bytes = ("xx{'payload':" + TICK + ",'type':'world.tick'}")
                .replace('\'', '"')
                .getBytes(StandardCharsets.UTF_8);
        ByteBuffer direct = ByteBuffer.allocateDirect(bytes.length).put(bytes).position(2);

        Frame first = this.decoder.decode(direct, false);

        assertThat(direct.position()).isEqualTo(2);
        assertThat(this.decoder.decode(ByteBuffer.wrap(bytes, 2, bytes.length - 2), false))
                .isSameAs(first);
        assertThatExceptionOfType(MalformedFrameException.class).isThrownBy(() -> this.decoder.decode(direct, true));
    }

    @Test
    void ticksThatShareACacheCellAreNotMistakenForEachOther() {
        for (int tick = 10_000; tick < 20_000; tick++) {
            assertThat(tick("{'tick':" + tick + "}").tick()).isEqualTo(tick);
        }
    }

    @Test
    void theFramesOfOneBroadcastDoNotEvictEachOther() {
        List<String> payloads = new Random(1)
                .ints(100, 0, 1_000_000)
                .mapToObj((tick) -> "{'tick':" + tick + "}")
                .toList();

        List<WorldTick> forFirstBot = payloads.stream().map(this::tick).toList();

        assertThat(payloads)
                .zipSatisfy(
                        forFirstBot,
                        (payload, tick) -> assertThat(tick(payload)).isSameAs(tick));
    }

    @Test
    void whatIsSharedCannotBeChanged() {
        WorldTick tick = tick("{'updates':[{'bag':['sword'],'stats':{'hp':1},'id':'a','op':'a'}]}");
        Map<String, Object> fields = tick.updates().get(0).fields();

        assertThat(List.<Runnable>of(
                        tick.updates()::clear,
                        fields::clear,
                        () -> fields.put("x", 1),
                        ((List<?>) fields.get("bag"))::clear,
                        ((Map<?, ?>) fields.get("stats"))::clear))
                .allSatisfy((change) -> assertThatExceptionOfType(UnsupportedOperationException.class)
                        .isThrownBy(change::run));
    }

    private WorldTick tick(String payload) {
        return text(this.decoder, "{'payload':" + payload + ",'type':'world.tick'}")
                .payload()
                .as(WorldTick.class);
    }
}
