package dev.asobi.spring.test.internal.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.test.internal.ManualClockServer;
import dev.asobi.spring.test.internal.RawClient;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the recordings do not show of worlds. */
class WorldTests {

    @AutoClose
    private final ManualClockServer stage = new ManualClockServer(false);

    @Test
    void everyViewInAWanderingCrowdEndsTrue() {
        List<String> tokens = Stream.generate(this.stage::newToken).limit(24).toList();
        List<RawClient> peers = tokens.stream().map(this.stage::connect).toList();
        peers.forEach(peer -> peer.request("world.find_or_create", Map.of("mode", "meadow")));
        Random random = new Random(1);
        for (int seq = 0; seq < 30; seq++) {
            for (RawClient peer : peers) {
                peer.input(seq, Map.of("dx", random.nextInt(-90, 100), "dy", random.nextDouble(-90, 100)));
            }
            this.stage.advance(100);
        }
        this.stage.advance(1500);
        for (int i = 0; i < peers.size(); i++) {
            String id = this.stage.playerOf(tokens.get(i));
            assertThat(peers.get(i).view())
                    .containsKey(id)
                    .isEqualTo(this.stage.backend.loop.call(
                            () -> this.stage.backend.worlds.of(id).visibleTo(id)));
        }
        assertThat(peers).anyMatch(peer -> peer.view().size() < peers.size());
    }

    @Test
    void anEntityChangesZoneOnlyWellPastTheBorder() {
        RawClient peer = this.stage.connect(this.stage.newToken());
        peer.request("world.create", Map.of("mode", "meadow"));
        peer.input(1, Map.of("x", 429.9));
        this.stage.advance(300);
        assertThat(peer.payloads("world.tick"))
                .noneMatch(tick -> tick.at("/zone/0").asInt() == 3);
        peer.input(2, Map.of("x", 430));
        this.stage.advance(300);
        assertThat(peer.payloads("world.tick"))
                .anyMatch(tick -> tick.at("/zone/0").asInt() == 3);
    }

    @Test
    void aDroppedPlayerIsKeptForItsTtl() {
        String token = this.stage.newToken();
        String id = this.stage.playerOf(token);
        RawClient peer = this.stage.connect(token);
        peer.request("world.create", Map.of("mode", "meadow_ttl"));
        World world = this.stage.backend.loop.call(() -> this.stage.backend.worlds.of(id));
        this.stage.cut(peer);
        this.stage.advance(9999);
        assertThat(world.has(id)).isTrue();
        this.stage.advance(1);
        assertThat(world.has(id)).isFalse();
        this.stage.advance(30_000);
        assertThat(world.isRunning()).as("an expiry starts no grace").isTrue();
    }

    @Test
    void anEmptyWorldIsKeptForItsGrace() {
        String token = this.stage.newToken();
        RawClient peer = this.stage.connect(token);
        peer.request("world.create", Map.of("mode", "meadow_ttl"));
        World world = this.stage.backend.loop.call(() -> this.stage.backend.worlds.of(this.stage.playerOf(token)));
        peer.request("world.leave", Map.of());
        this.stage.advance(19_999);
        assertThat(world.isRunning()).isTrue();
        this.stage.advance(1);
        assertThat(world.isRunning()).isFalse();
    }

    @Test
    void aMatchmadeWorldSendsItsKeyframesFirst() {
        RawClient peer = this.stage.connect(this.stage.newToken());
        peer.request("matchmaker.add", Map.of("mode", "meadow"));
        this.stage.advance(1000);
        assertThat(peer.payloads("world.tick")).hasSize(9);
        assertThat(peer.received().get(11).at("/payload/player_ids")).hasSize(1);
        assertThat(peer.payloads("world.joined")).isEmpty();
    }

    @Test
    void aTextAddIsFollowedByABinaryKeyframe() {
        RawClient peer = this.stage.open();
        peer.request("session.connect", Map.of("token", this.stage.newToken(), "wire", "binary"));
        peer.request("world.create", Map.of("mode", "meadow"));
        peer.input(1, Map.of("set", Map.of("bag", List.of("sword"))));
        this.stage.advance(150);
        assertThat(peer.payloads("world.tick"))
                .singleElement()
                .matches(tick -> tick.at("/updates/0/op").asString().equals("a"));
        peer.input(2, Map.of("dx", 1, "unset", "bag"));
        this.stage.advance(150);
        List<JsonNode> frames = peer.received();
        byte[] keyframe = Base64.getDecoder()
                .decode(frames.get(frames.size() - 2).path("binary").asString());
        assertThat(keyframe[17]).as("kf").isOne();
    }
}
