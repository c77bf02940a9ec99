package dev.asobi.spring.client.internal.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.AsobiConnectionException;
import dev.asobi.spring.protocol.AsobiException;
import dev.asobi.spring.protocol.AsobiTimeoutException;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.protocol.internal.Refusals;
import dev.asobi.spring.protocol.internal.WireSamples;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Runs a placement with default settings, on a clock that the test moves. The test plays the server. */
final class PlacementRig {

    private static final FrameDecoder DECODER = new FrameDecoder(new AsobiJson((builder) -> {}));

    final Placement placement;

    /** What was sent on this socket and has had no outcome. */
    final Deque<Effect.Send> unanswered = new ArrayDeque<>();

    final List<Effect> effects = new ArrayList<>();

    long now;

    boolean isWorldBusy;

    long oldestInput;

    /** Whether the test answers the question about a resumed world. Otherwise the rig says at once that there is none. */
    boolean answersAboutResume;

    PlacementRig(JoinPlan plan, long seed) {
        this.placement = new Placement(plan, Duration.ofSeconds(10), 10, new Random(seed));
    }

    static PlacementRig of(PlaceType type, String mode, String... channels) {
        return of(JoinRequest.byMode(type, mode, Map.of()), Map.of(), channels);
    }

    static PlacementRig of(JoinRequest request, Map<String, ?> ctx, String... channels) {
        return new PlacementRig(new JoinPlan(request, ctx, List.of(channels), Duration.ofMillis(500), null), 1).open();
    }

    /** Returns a player that has joined the world {@code w} by its mode. */
    static PlacementRig inWorld(String... channels) {
        return of(PlaceType.WORLD, "meadow", channels)
                .expect("world.find_or_create")
                .answer(joined("w"));
    }

    static PlacementRig inMatch() {
        return of(PlaceType.MATCH, "arena")
                .expect("match.find_or_create")
                .answer(frame("match.joined", "'match_id':'m'"));
    }

    static Frame frame(String type, String fields) {
        return WireSamples.text(DECODER, "{'type':'" + type + "','payload':{" + fields + "}}");
    }

    static Frame joined(String world) {
        return frame("world.joined", "'world_id':'" + world + "','mode':'meadow'");
    }

    static Frame refusal(String reason) {
        return frame("error", "'reason':'" + reason + "'");
    }

    /** Returns the frames of one type that the real server sent in one of the other games. */
    static List<Frame> recorded(String game, String type) throws IOException {
        return WireSamples.recording("other-games/" + game).stream()
                .filter((line) -> line.at("/recv/type").asString("").equals(type))
                .map((line) -> DECODER.decode(ByteBuffer.wrap(WireSamples.received(line)), false))
                .toList();
    }

    PlacementRig on(PlacementEvent event) {
        List<Effect.Send> aboutResume = new ArrayList<>();
        for (Effect effect : this.placement.on(event, this.now)) {
            this.effects.add(effect);
            if (effect instanceof Effect.Send send) {
                boolean isRigs = !this.answersAboutResume
                        && "resumed".equals(send.message().payload().get("vote_id"));
                (isRigs ? aboutResume : this.unanswered).add(send);
            }
        }
        aboutResume.forEach((send) -> answer(send, refusal("not_in_match")));
        return this;
    }

    PlacementRig open() {
        return on(new PlacementEvent.SocketOpened(true));
    }

    PlacementRig drop() {
        AsobiException cause = new AsobiConnectionException("cut", true, null);
        List<Effect.Send> lost = List.copyOf(this.unanswered);
        this.unanswered.clear();
        on(new PlacementEvent.SocketLost(cause));
        lost.forEach((send) -> on(new PlacementEvent.Answered(send.intent(), null, cause)));
        return this;
    }

    PlacementRig push(Frame frame) {
        return on(new PlacementEvent.Received(frame));
    }

    PlacementRig answer(Frame frame) {
        return answer(this.unanswered.remove(), frame);
    }

    PlacementRig answer(Effect.Send send, Frame frame) {
        AsobiException refusal =
                Refusals.isRefusal(frame) ? Refusals.of(send.message().type(), frame) : null;
        return on(new PlacementEvent.Answered(send.intent(), (refusal == null) ? frame : null, refusal));
    }

    PlacementRig fail(AsobiException failure) {
        return on(new PlacementEvent.Answered(this.unanswered.remove().intent(), null, failure));
    }

    PlacementRig timeOut() {
        return fail(new AsobiTimeoutException("No answer", true, null));
    }

    /** Admits the question about a world, and the leave that follows it. */
    PlacementRig confirmProbe() {
        return expect("chat.join")
                .answer(frame("chat.joined", ""))
                .expect("chat.leave")
                .answer(frame("chat.left", ""));
    }

    /** Passes time, but stops early once something is sent. */
    PlacementRig pass(Duration time) {
        long end = this.now + time.toNanos();
        while (this.unanswered.isEmpty() && this.placement.deadline() <= end) {
            due();
        }
        this.now = this.unanswered.isEmpty() ? end : this.now;
        return this;
    }

    void due() {
        assertThat(this.placement.deadline()).as("the deadline").isGreaterThan(this.now);
        this.now = this.placement.deadline();
        if (this.isWorldBusy) {
            this.placement.recordActivity(PlaceType.WORLD);
        }
        on(new PlacementEvent.Due(this.oldestInput));
    }

    /** Waits for the next frame, which must be of this type. */
    PlacementRig expect(String type) {
        assertThat(pass(Duration.ofMinutes(2)).next().type()).isEqualTo(type);
        return this;
    }

    PlacementRig expectNothingFor(Duration time) {
        assertThat(pass(time).unanswered).isEmpty();
        return this;
    }

    Message next() {
        assertThat(this.unanswered).as("what was sent").isNotEmpty();
        return this.unanswered.element().message();
    }

    double seconds() {
        return this.now / 1e9;
    }

    long count(String type) {
        return all(Effect.Send.class).stream()
                .filter((send) -> send.message().type().equals(type))
                .count();
    }

    <E extends Effect> List<E> all(Class<E> type) {
        return this.effects.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Stands for one call. Tests read its outcome from the effects. */
    static final class TestCaller implements Caller {

        @Override
        public void finish(Frame reply, AsobiException failure) {
            throw new AssertionError("Placement must not finish a call itself");
        }
    }
}
