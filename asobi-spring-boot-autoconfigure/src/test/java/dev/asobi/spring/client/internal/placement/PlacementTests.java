package dev.asobi.spring.client.internal.placement;

import static dev.asobi.spring.client.internal.placement.PlacementRig.frame;
import static dev.asobi.spring.client.internal.placement.PlacementRig.inMatch;
import static dev.asobi.spring.client.internal.placement.PlacementRig.inWorld;
import static dev.asobi.spring.client.internal.placement.PlacementRig.joined;
import static dev.asobi.spring.client.internal.placement.PlacementRig.recorded;
import static dev.asobi.spring.client.internal.placement.PlacementRig.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.WorldInfo;
import dev.asobi.spring.protocol.internal.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules of getting back, with default settings. Where a recording has the server's answer, it is the one given. */
class PlacementTests {

    private static final Caller JOIN_CALLER = new PlacementRig.TestCaller();

    private static final Caller LEAVE_CALLER = new PlacementRig.TestCaller();

    private static final Duration MINUTE = Duration.ofMinutes(1);

    private static final Frame QUEUED = frame("matchmaker.queued", "'ticket_id':'t'");

    @Test
    void aFinishedWorldCostsOneNewSocketAndOneJoinEachRound() throws IOException {
        Frame joined = recorded("rounds", "world.joined").get(0);
        PlacementRig rig = PlacementRig.of(PlaceType.WORLD, "rounds")
                .expect("world.find_or_create")
                .answer(joined);
        for (int round = 1; round <= 20; round++) {
            double ended = rig.pass(Duration.ofSeconds(2))
                    .push(recorded("rounds", "world.finished").get(0))
                    .seconds();
            assertThat(rig.placement.hearsFinishedWorld()).isTrue();
            assertThat(rig.placement.problem()).isEqualTo("not yet in world rounds");
            assertThat(rig.expectNothingFor(Duration.ofSeconds(2)).all(Effect.ReplaceSocket.class))
                    .hasSize(round);
            rig.on(new PlacementEvent.SocketLost(null))
                    .open()
                    .expect("world.find_or_create")
                    .answer(joined);
            assertThat(rig.seconds() - ended).isBetween(5.0, 6.0);
        }
        assertThat(rig.placement.hearsFinishedWorld()).isFalse();
    }

    @Test
    void aUsersJoinAfterAFinishedWorldWaitsForTheNewSocket() {
        PlacementRig rig =
                PlacementRig.of(null, Map.of()).push(joined("w")).push(frame("world.finished", "'world_id':'w'"));
        assertThat(rig.expectNothingFor(MINUTE).all(Effect.ReplaceSocket.class))
                .as("with nowhere to go")
                .isEmpty();
        rig.on(join("meadow")).expectNothingFor(Duration.ofSeconds(1));
        assertThat(rig.all(Effect.ReplaceSocket.class)).hasSize(1);
        rig.on(new PlacementEvent.SocketLost(null))
                .open()
                .expect("world.find_or_create")
                .answer(joined("next"));
        assertThat(rig.all(Effect.Finish.class))
                .singleElement()
                .extracting(Effect.Finish::failure)
                .isNull();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({"a still world or a dead player, false, 0", "acks that go to another process, true, 60"})
    void silenceOnlyBringsAQuestion(String why, boolean busy, long unacknowledgedSeconds) throws IOException {
        PlacementRig rig = inWorld();
        rig.isWorldBusy = busy;
        rig.oldestInput = TimeUnit.SECONDS.toNanos(unacknowledgedSeconds);
        for (int pending = 0; pending < 60; pending++) {
            rig.expect("chat.join").answer(recorded("asking", "chat.joined").get(0));
            assertThat(rig.unanswered.element().intent().isHidden()).isTrue();
            rig.expect("chat.leave").answer(recorded("asking", "chat.left").get(0));
            assertThat(rig.placement.problem()).isNull();
        }
        assertThat(rig.seconds()).isBetween(600.0, 610.0);
        assertThat(rig.placement.isConfirmedSince(rig.now)).isTrue();
        double lost = rig.seconds();
        rig.expect("chat.join")
                .answer(recorded("asking", "error").get(0))
                .expect("world.join")
                .answer(joined("w"));
        assertThat(rig.seconds() - lost).isLessThanOrEqualTo(15);
        assertThat(rig.count("world.leave")).isZero();
    }

    @ParameterizedTest(name = "knows its world: {0}, the keyframe comes first: {1}")
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void aResumedPlayerIsNotRespawnedHoweverLongTheLinkStalls(boolean knowsWorld, boolean keyframeFirst) {
        PlacementRig rig = knowsWorld ? inWorld().drop().open() : PlacementRig.of(PlaceType.WORLD, "meadow");
        rig.answersAboutResume = true;
        while (rig.seconds() < 300) {
            assertThat(rig.pass(MINUTE).next().type()).isNotIn("world.join", "world.find_or_create");
            rig.now += TimeUnit.SECONDS.toNanos(10);
            rig.timeOut().timeOut();
        }
        rig.expect("vote.veto");
        if (keyframeFirst) {
            rig.on(new PlacementEvent.Heard(PlaceType.WORLD));
        }
        rig.answer(refusal("not_in_match")).answer(refusal("vote_not_found"));
        assertThat(rig.unanswered).isEmpty();
        assertThat(rig.placement.isIn(PlaceType.WORLD)).isTrue();
    }

    @Test
    void aServerThatCannotSayWhetherItResumedIsJoinedAllTheSame() {
        PlacementRig rig = inWorld().drop().open();
        rig.answersAboutResume = true;
        for (int pending = 0; pending < 3; pending++) {
            rig.expect("vote.veto").answer(refusal("unknown_type")).answer(refusal("unknown_type"));
        }
        rig.expect("world.join");
    }

    @Test
    void aSeatThatItsOldSocketNeverFreesIsGivenUpAfterNinetySeconds() {
        PlacementRig rig = inMatch().drop().open().expect("match.join").answer(refusal("match_full"));
        double refused = rig.seconds();
        while (rig.pass(Duration.ofMillis(100)).unanswered.isEmpty() && rig.seconds() < 600) {
            rig.on(new PlacementEvent.Heard(PlaceType.MATCH));
        }
        assertThat(rig.next().type()).isEqualTo("match.find_or_create");
        assertThat(rig.seconds() - refused).isBetween(89.0, 90.0);
    }

    @Test
    void theGamesReasonOutlastsARefusalForRate() {
        PlacementRig rig = PlacementRig.of(PlaceType.MATCH, "gated");
        rig.expect("match.find_or_create").answer(refusal("join_refused"));
        rig.expect("match.find_or_create").answer(refusal("join_rate_limited"));
        assertThat(rig.placement.problem()).contains("join_refused");
    }

    @ParameterizedTest
    @CsvSource({"match.joined, true", "match_full, true", "match_locked, true", "join_refused, false"})
    void aPlayerMatchedOutOfAnotherMatchAsksByJoining(String answer, boolean admitted) {
        PlacementRig rig = inMatch().push(frame("match.matched", "'match_id':'next','players':[]"));
        rig.on(new PlacementEvent.Heard(PlaceType.MATCH)).expect("match.join").answer(refusal("join_rate_limited"));
        rig.expect("match.join").answer(answer.contains(".") ? frame(answer, "'match_id':'next'") : refusal(answer));
        assertThat(rig.placement.isIn(PlaceType.MATCH)).isEqualTo(admitted);
        rig.expect(admitted ? "vote.veto" : "match.leave");
    }

    @Test
    void aBusyWorldIsNotAsked() {
        PlacementRig rig = inWorld();
        rig.isWorldBusy = true;
        rig.expectNothingFor(Duration.ofHours(1));
    }

    @ParameterizedTest
    @CsvSource({
        "WORLD, too_many_channels, true", "WORLD, internal_error, true", "WORLD, timeout, true",
                "WORLD, not_authorized, false",
        "MATCH, vote_not_found, true", "MATCH, match_paused, true", "MATCH, match_not_started, true",
                "MATCH, timeout, true",
        "MATCH, not_in_match, false"
    })
    void onlyAClearNoTakesThePlayerOut(PlaceType type, String reason, boolean stays) {
        PlacementRig rig = (type == PlaceType.WORLD)
                ? inWorld().expect("chat.join")
                : inMatch().expect("vote.veto");
        assertThat((reason.equals("timeout") ? rig.timeOut() : rig.answer(refusal(reason))).placement.isIn(type))
                .isEqualTo(stays);
        assertThat(rig.count(type + ".join")).isEqualTo(stays ? 0 : 1);
    }

    @Test
    void aSeatHeldForEverIsTriedGentlyUnderItsId() throws IOException {
        PlacementRig rig = inWorld().drop().open();
        while (rig.seconds() < 600) {
            rig.expect("world.join").answer(recorded("keep", "error").get(0)).confirmProbe();
        }
        assertThat(rig.count("world.find_or_create")).isEqualTo(1);
        assertThat(rig.count("world.join")).isLessThan(16);
        assertThat(rig.placement.problem()).contains("not yet in world w", "world_full", "player_ttl_ms = -1");
    }

    @Test
    void aNewProcessFindsTheWorldThatHoldsItsSeat() throws IOException {
        PlacementRig rig = PlacementRig.of(PlaceType.WORLD, "keep");
        rig.expect("world.find_or_create").answer(recorded("keep", "error").get(1));
        rig.expect("world.list")
                .answer(recorded("keep", "world.list").get(0))
                .confirmProbe()
                .expect("world.join");
        assertThat(rig.next().payload().get("world_id"))
                .isEqualTo(recorded("keep", "world.joined")
                        .get(0)
                        .payload()
                        .as(WorldInfo.class)
                        .worldId());
    }

    @Test
    void aWorldThatOthersHaveFilledIsGivenUpForAnother() {
        inWorld()
                .drop()
                .open()
                .expect("world.join")
                .answer(refusal("world_full"))
                .expect("chat.join")
                .answer(refusal("not_authorized"))
                .expect("world.find_or_create");
    }

    @Test
    void aResumedWorldIsNamedWhenAChannelNeedsIt() {
        PlacementRig rig =
                PlacementRig.of(PlaceType.WORLD, "meadow", "world:{id}").on(new PlacementEvent.Heard(PlaceType.WORLD));
        rig.expect("world.list")
                .answer(frame(
                        "world.list",
                        "'worlds':[{'world_id':'a','player_count':1},{'world_id':'b','player_count':1}]"));
        rig.expect("chat.join").answer(refusal("not_authorized")).confirmProbe();
        assertThat(rig.next().payload()).isEqualTo(Map.of("channel_id", "world:b"));
    }

    @Test
    void anUnlistedResumedWorldIsAskedByResyncAndThenByANewSocket() {
        PlacementRig rig = PlacementRig.of(PlaceType.WORLD, "meadow").on(new PlacementEvent.Heard(PlaceType.WORLD));
        Runnable sendProbe = () -> rig.expect("world.list").answer(frame("world.list", "'worlds':[]"));
        for (int answered = 0; answered < 5; answered++) {
            sendProbe.run();
            rig.on(new PlacementEvent.Heard(PlaceType.WORLD));
        }
        assertThat(rig.all(Effect.RequestKeyframe.class)).hasSize(5);
        assertThat(rig.all(Effect.ReplaceSocket.class)).isEmpty();
        double crashed = rig.seconds();
        while (rig.all(Effect.ReplaceSocket.class).isEmpty()) {
            sendProbe.run();
        }
        assertThat(rig.seconds() - crashed).isLessThanOrEqualTo(30);
    }

    @Test
    void aMatchedPlayerThatTheScriptRefusedJoinsWithItsContext() throws IOException {
        PlacementRig rig = gated(Map.of("code", "ok"));
        assertThat(rig.placement.isInPlace()).isFalse();
        assertThat(rig.next().payload().get("ctx")).isEqualTo(Map.of("code", "ok"));
        rig.answer(recorded("gated", "match.joined").get(0));
        assertThat(rig.placement.problem()).isNull();
    }

    @Test
    void withoutTheContextItStaysNotReadyAndQueuesEverMoreSlowly() throws IOException {
        PlacementRig rig = gated(Map.of());
        while (rig.seconds() < 300) {
            rig.expect("match.join")
                    .answer(refusal("join_refused"))
                    .expect("matchmaker.add")
                    .answer(QUEUED);
            assertThat(rig.placement.problem()).contains("refused by the game", "join.ctx");
            rig.push(recorded("gated", "match.matched").get(0));
            assertThat(rig.placement.isInPlace()).isFalse();
            rig.answer(recorded("gated", "error").get(0));
        }
        assertThat(rig.count("matchmaker.add")).isLessThan(25);
    }

    private static PlacementRig gated(Map<String, ?> ctx) throws IOException {
        PlacementRig rig = PlacementRig.of(JoinRequest.byMode(PlaceType.QUEUE, "gated", Map.of()), ctx);
        rig.expect("matchmaker.add")
                .answer(QUEUED)
                .push(recorded("gated", "match.matched").get(0));
        assertThat(rig.placement.current().mode()).isEqualTo("gated");
        return rig.expect("vote.veto").answer(recorded("gated", "error").get(0)).expect("match.join");
    }

    @Test
    void aTicketOrAMatchThatHasNotStartedIsGivenSixtyFiveSeconds() {
        PlacementRig queue = PlacementRig.of(PlaceType.QUEUE, "demo")
                .expect("matchmaker.add")
                .answer(QUEUED);
        assertThat(queue.expect("matchmaker.add").seconds()).isBetween(65.0, 70.5);
        PlacementRig match = inMatch();
        while (match.pass(MINUTE).next().type().equals("vote.veto")) {
            match.answer(refusal("match_not_started"));
        }
        assertThat(match.expect("match.join").seconds()).isBetween(65.0, 70.0);
    }

    @Test
    void aMatchThatHasStartedCanPauseForAsLongAsItLikes() {
        PlacementRig rig = inMatch().on(new PlacementEvent.Heard(PlaceType.MATCH));
        while (rig.seconds() < 600) {
            rig.expect("vote.veto").answer(refusal("match_paused"));
        }
        assertThat(rig.placement.problem()).isNull();
    }

    @ParameterizedTest
    @CsvSource({
        "match_not_found, 0, 0", "not_in_match, 0, 0", "match_locked, 0, 0", "join_refused, 0, 0",
        "match_full, 1, 1", "internal_error, 90, 110", "join_rate_limited, 600, 700", "too_many_requests, 600, 700"
    })
    void aReturnIsTriedForNinetySecondsUnlessTheAnswerIsFinalOrIsNone(String reason, double least, double most) {
        PlacementRig rig = inMatch().drop().open();
        while (rig.seconds() < 600 && rig.pass(MINUTE).next().type().equals("match.join")) {
            rig.answer(refusal(reason));
        }
        assertThat(rig.seconds()).isBetween(least, most);
    }

    @Test
    void anAnswerAfterItsTimeoutIsStillUnderstood() {
        JoinPlan plan = new JoinPlan(
                JoinRequest.byMode(PlaceType.WORLD, "meadow", Map.of()),
                Map.of(),
                List.of(),
                Duration.ZERO,
                Duration.ofSeconds(3));
        PlacementRig rig = new PlacementRig(plan, 1).open().answer(joined("w")).on(new PlacementEvent.SelfMissing(0L));
        Effect.Send leave = rig.expect("world.leave").unanswered.element();
        assertThat(rig.seconds()).isEqualTo(3);
        Effect.Send join = rig.timeOut().expect("world.join").unanswered.element();
        rig.timeOut().answer(leave, frame("world.left", ""));
        assertThat(rig.placement.isInPlace())
                .as("resting, as after the user's own leave")
                .isFalse();
        rig.answer(join, joined("w"))
                .expect("session.heartbeat")
                .answer(frame("session.heartbeat", ""))
                .expectNothingFor(Duration.ofSeconds(5));
        assertThat(rig.placement.isIn(PlaceType.WORLD)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLeaveOverrulesAJoinThatWaitsOrIsOnItsWay(boolean waits) {
        PlacementRig rig = PlacementRig.of(null, Map.of()).on(join("meadow"));
        if (waits) {
            rig.answer(refusal("already_in_world"));
        }
        rig.on(new PlacementEvent.Leave(PlaceType.WORLD, null, LEAVE_CALLER));
        if (!waits) {
            rig.answer(joined("w"));
        }
        rig.expect("world.leave").answer(frame("world.left", "")).expectNothingFor(MINUTE);
        assertThat(rig.placement.current()).isNull();
        assertThat(rig.all(Effect.Finish.class))
                .extracting(Effect.Finish::caller)
                .containsExactly(JOIN_CALLER, LEAVE_CALLER);
    }

    @Test
    void aChannelIsJoinedOnceHoweverOftenItIsAskedFor() {
        PlacementRig rig =
                inWorld("world:{id}").on(new PlacementEvent.Chat("world:w", true, new PlacementRig.TestCaller()));
        rig.answer(frame("chat.joined", ""))
                .on(new PlacementEvent.Chat("world:w", true, new PlacementRig.TestCaller()));
        assertThat(rig.count("chat.join")).isEqualTo(1);
        assertThat(rig.all(Effect.Finish.class)).hasSize(2);
        rig.on(new PlacementEvent.Chat("world:w", false, LEAVE_CALLER))
                .expect("chat.leave")
                .answer(frame("chat.left", ""));
        rig.drop().open().expect("world.join").answer(joined("w")).expectNothingFor(Duration.ofSeconds(5));
    }

    @Test
    void aLeaveThatTimedOutIsRepeatedUntilTheServerConfirmsIt() {
        PlacementRig rig = PlacementRig.of(null, Map.of(), "room:1").answer(frame("chat.joined", ""));

        rig.on(new PlacementEvent.Chat("room:1", false, LEAVE_CALLER))
                .expect("chat.leave")
                .timeOut();

        assertThat(rig.placement.problem()).isNull();
        rig.expect("chat.leave").timeOut().expect("chat.leave").answer(frame("chat.left", ""));
        rig.expectNothingFor(Duration.ofMinutes(1));
        assertThat(rig.all(Effect.Finish.class))
                .extracting(Effect.Finish::caller)
                .containsExactly(LEAVE_CALLER);
    }

    @Test
    void aChannelIsNotJoinedAgainUntilItHasBeenLeft() {
        PlacementRig rig =
                PlacementRig.of(null, Map.of(), "room:1").expect("chat.join").timeOut();
        rig.expect("chat.leave").timeOut().expect("chat.leave");

        rig.on(new PlacementEvent.Chat("room:1", true, JOIN_CALLER));
        assertThat(rig.unanswered).hasSize(1);

        rig.answer(frame("chat.left", "")).expect("chat.join").answer(frame("chat.joined", ""));
        assertThat(rig.all(Effect.Finish.class)).containsExactly(new Effect.Finish(JOIN_CALLER, null, null));
        assertThat(rig.placement.problem()).isNull();
    }

    @Test
    void aRefusedChannelIsNamedAndTriedAgain() {
        PlacementRig rig = PlacementRig.of(null, Map.of(), "room:1");
        for (int tries = 0; tries < 10; tries++) {
            rig.expect("chat.join").answer(refusal("not_authorized"));
            assertThat(rig.placement.problem()).contains("the channel room:1", "not_authorized");
            assertThat(rig.placement.isInPlace()).isTrue();
        }
        assertThat(rig.expect("chat.join")
                        .answer(frame("chat.joined", ""))
                        .placement
                        .problem())
                .isNull();
    }

    private static PlacementEvent join(String mode) {
        return new PlacementEvent.Join(JoinRequest.byMode(PlaceType.WORLD, mode, Map.of()), JOIN_CALLER);
    }
}
