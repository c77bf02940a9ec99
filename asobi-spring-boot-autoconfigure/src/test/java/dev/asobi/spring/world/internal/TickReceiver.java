package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.protocol.internal.WireSamples;
import dev.asobi.spring.protocol.internal.WireSamples.BinaryTick;
import dev.asobi.spring.world.WorldView;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A player named {@code me} that hears hand-written frames. Zones are [x, 0], and an update reads {@code "a wolf 5"}. */
public final class TickReceiver {

    final WorldModel model;

    int zonesLeftOut;

    TickResult lastResult;

    private final AsobiJson json;

    private final FrameDecoder decoder;

    private Frame heard;

    public TickReceiver() {
        this(Long.MAX_VALUE);
    }

    public TickReceiver(long maxSize) {
        this(new AsobiJson(), maxSize);
    }

    private TickReceiver(AsobiJson json, long maxSize) {
        this(json, new FrameDecoder(json), maxSize);
    }

    private TickReceiver(AsobiJson json, FrameDecoder decoder, long maxSize) {
        this.json = json;
        this.decoder = decoder;
        this.model = new WorldModel(json, maxSize);
        this.model.playerId("me");
    }

    /** Returns another client of the same application. */
    TickReceiver neighbour() {
        return new TickReceiver(this.json, this.decoder, Long.MAX_VALUE);
    }

    public TickResult.Outcome keyframe(int zone, long sequence, String... updates) {
        return payload("'zone':[" + zone + ",0],'frame_seq':" + sequence + ",'kf':true,'tick':0", updates);
    }

    TickResult.Outcome delta(int zone, long sequence, String... updates) {
        return payload(
                "'zone':[" + zone + ",0],'frame_seq':" + sequence + ",'kf':false,'tick':" + 3 * sequence, updates);
    }

    TickResult.Outcome zoneExit(int zone, String... updates) {
        return payload("'zone':[" + zone + ",0],'tick':0", updates);
    }

    TickResult.Outcome payload(String head, String... updates) {
        String list = Stream.of(updates).map(TickReceiver::update).collect(Collectors.joining(","));
        return hear(WireSamples.text(
                this.decoder, "{'payload':{" + head + ",'updates':[" + list + "]},'type':'world.tick'}"));
    }

    private static String update(String words) {
        String[] parts = words.split(" ");
        String fields = ((parts.length > 2) ? "'x':" + parts[2] + "," : "")
                + ((parts.length > 3) ? "'y':" + parts[3] + "," : "");
        return "{" + fields + "'id':'" + parts[1] + "','op':'" + parts[0] + "'}";
    }

    TickResult.Outcome binary(BinaryTick tick) {
        return hear(WireSamples.binary(this.decoder, tick.bytes()));
    }

    private TickResult.Outcome hear(Frame frame) {
        TickResult result = this.model.apply(frame);
        this.lastResult = result;
        this.heard = result.forListeners(frame);
        this.zonesLeftOut += result.zonesLeftOut();
        return result.outcome();
    }

    WorldTick heard() {
        return this.heard.payload().as(WorldTick.class);
    }

    public WorldView view() {
        return this.model.view();
    }

    GameEntity entity(String id) {
        return view().get(id).orElseThrow();
    }

    /** Returns each entity's x by its id, and fails if an id is listed twice. */
    Map<String, Integer> positions() {
        return view().entities().stream().collect(Collectors.toMap(GameEntity::id, (entity) -> (int) entity.x()));
    }
}
