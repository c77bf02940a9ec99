package dev.asobi.spring.client.internal.placement;

import static dev.asobi.spring.client.internal.placement.PlacementRig.frame;
import static dev.asobi.spring.client.internal.placement.PlacementRig.joined;
import static dev.asobi.spring.client.internal.placement.PlacementRig.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.internal.Frame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Plays a placement against a small model of the server, through faults and a user's calls in any order. */
class PlacementPropertyTests {

    @Property(tries = 300, seed = "7")
    void neverRespawnsAPlayerNorDoublesAChannelAndEndsInPlace(@ForAll long seed) {
        Game game = new Game(seed);
        for (int step = 0; step < 80; step++) {
            game.disturb();
        }
        game.join();
        game.runFor(Duration.ofMinutes(3));
        assertThat(game.rig.placement.problem()).isNull();
        assertThat(game.isMember).isTrue();
        assertThat(game.rig.placement.current().id()).isEqualTo(game.world());
        assertThat(game.channels).containsExactly("world:" + game.world());
        assertThat(game.rig.all(Effect.Finish.class))
                .extracting(Effect.Finish::caller)
                .containsExactlyInAnyOrderElementsOf(game.callers);
    }

    private static final class Game {

        final PlacementRig rig;

        final Random random;

        final List<String> channels = new ArrayList<>();

        boolean isMember;

        boolean hearsFinishedWorld;

        long heldUntil;

        int worlds;

        final List<Caller> callers = new ArrayList<>();

        int replacements;

        Game(long seed) {
            JoinRequest request = JoinRequest.byMode(PlaceType.WORLD, "meadow", Map.of());
            this.rig = new PlacementRig(
                            new JoinPlan(request, Map.of(), List.of("world:{id}"), Duration.ofMillis(500), null), seed)
                    .open();
            this.random = new Random(seed);
        }

        String world() {
            return "w" + this.worlds + "w";
        }

        void disturb() {
            switch (this.random.nextInt(12)) {
                case 0 -> newSocket(this.rig::drop);
                case 1 -> this.isMember = false;
                case 2 -> finish();
                case 3 -> join();
                case 4 -> this.rig.on(new PlacementEvent.Leave(PlaceType.WORLD, null, newCaller()));
                case 5 -> this.rig.isWorldBusy = false;
                case 6, 7 -> answerOne(this.random.nextInt(3));
                default -> runFor(Duration.ofMillis(this.random.nextInt(12_000)));
            }
        }

        Caller newCaller() {
            Caller caller = new PlacementRig.TestCaller();
            this.callers.add(caller);
            return caller;
        }

        void join() {
            this.rig.on(new PlacementEvent.Join(JoinRequest.byMode(PlaceType.WORLD, "meadow", Map.of()), newCaller()));
        }

        void finish() {
            if (this.isMember) {
                this.isMember = false;
                this.hearsFinishedWorld = true;
                this.heldUntil = this.rig.now + TimeUnit.SECONDS.toNanos(5);
                this.rig.push(frame("world.finished", "'world_id':'" + world() + "'"));
                this.worlds++;
            }
        }

        void newSocket(Runnable loss) {
            this.isMember = false;
            this.hearsFinishedWorld = false;
            this.channels.clear();
            loss.run();
            this.rig.open();
        }

        void runFor(Duration time) {
            long end = this.rig.now + time.toNanos();
            do {
                while (!this.rig.unanswered.isEmpty()) {
                    answerOne(0);
                }
                int pending = this.rig.all(Effect.ReplaceSocket.class).size();
                if (pending > this.replacements) {
                    this.replacements = pending;
                    if (this.hearsFinishedWorld) {
                        newSocket(() -> this.rig.on(new PlacementEvent.SocketLost(null)));
                    }
                } else {
                    this.rig.pass(Duration.ofMillis(500));
                }
            } while (this.rig.now < end || !this.rig.unanswered.isEmpty());
        }

        /** Handles the oldest frame: 0 in time, 1 after its timeout, 2 by discarding it if it is a join. */
        void answerOne(int how) {
            Effect.Send send = this.rig.unanswered.peek();
            if (send == null) {
                return;
            }
            boolean discards = how == 2 && send.intent() instanceof Intent.Join;
            Frame reply = discards ? null : handle(send);
            if (discards || (how == 1 && !(send.intent() instanceof Intent.Leave))) {
                this.rig.timeOut();
            } else {
                this.rig.unanswered.remove();
            }
            if (reply != null) {
                this.rig.answer(send, reply);
            }
        }

        Frame handle(Effect.Send send) {
            Map<String, ?> payload = send.message().payload();
            String channel = (String) payload.get("channel_id");
            switch (send.message().type()) {
                case "world.join", "world.find_or_create" -> {
                    if (payload.containsKey("world_id") && !world().equals(payload.get("world_id"))) {
                        return refusal("world_not_found");
                    }
                    if (this.rig.now < this.heldUntil) {
                        return refusal("already_in_world");
                    }
                    assertThat(this.isMember && send.intent().isClientsOwn())
                            .as("a respawn")
                            .isFalse();
                    assertThat(this.hearsFinishedWorld)
                            .as("two worlds on one socket")
                            .isFalse();
                    this.isMember = true;
                    return joined(world());
                }
                case "world.leave" -> {
                    assertThat(send.intent().isClientsOwn())
                            .as("a leave that nobody asked for")
                            .isFalse();
                    this.isMember = false;
                }
                case "chat.join" -> {
                    if (!this.isMember || !channel.contains(world())) {
                        return refusal("not_authorized");
                    }
                    assertThat(channel.startsWith("world:") && this.channels.contains(channel))
                            .as("a second join")
                            .isFalse();
                    this.channels.add(channel);
                }
                case "chat.leave" -> this.channels.remove(channel);
                default -> assertThat(send.message().type()).isIn("world.list", "session.heartbeat");
            }
            return frame("done", "'worlds':[]");
        }
    }
}
