package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a match's script can do, beyond what the recordings show. */
class LuaMatchTests extends TestGame {

    @Test
    void getStateIsPerPlayerAndChangesNothing() {
        Puppet ada = inMatch(
                "function get_state(id, state) state.seen = (state.seen or 0) + 1 return { me = id, seen = state.seen } end");
        Puppet bob = this.server.puppet("bob").enterMatch("default");
        advance(500);
        assertThat(List.of(ada, bob)).allSatisfy((puppet) -> {
            assertThat(puppet.matchState().path("me").asString()).isEqualTo(puppet.id());
            assertThat(puppet.matchState().path("seen").asInt()).isOne();
        });
    }

    @Test
    void sharedStateIsAskedForWithNoPlayer() {
        Puppet ada = inMatch("state_strategy = 'shared' function get_state(state) return { n = state.ticks } end");
        advance(200);
        assertThat(ada.matchState()).hasToString("{\"n\":2}");
    }

    @Test
    void aMessageAndABroadcastConvertTheirValuesDifferently() {
        Puppet ada = inMatch(
                "function handle_input(id, input, s) game.send(id, input) game.broadcast('echo', input) return s end");
        play(ada, "empty", Map.of());
        assertThat(texts(ada, "module.message", "/message")).containsExactly("{empty:{}}");
        assertThat(texts(ada, "match.echo", "")).containsExactly("{empty:[]}");
    }

    @Test
    void phasesWaitForPlayersAndTimersAndEndTheMatch() {
        Puppet ada = inMatch("""
                function phases()
                    return { { name = "a", start = { players = 2 }, duration = 300 }, { name = "b", start = 200, duration = 100 } }
                end
                function on_phase_started(name, s) game.broadcast("phase", { at = "+" .. name .. s.ticks }) return s end
                function on_phase_ended(name, s) game.broadcast("phase", { at = "-" .. name .. s.ticks }) return s end
                """);
        advance(1000);
        assertThat(ada.request("match.list", Map.of())
                        .at("/matches/0/phase/start_condition/value")
                        .asInt())
                .isEqualTo(2);
        this.server.puppet("bob").enterMatch("default");
        advance(1000);
        assertThat(texts(ada, "match.phase", "/at")).containsExactly("+a10", "-a13", "+b15", "-b16");
        assertThat(texts(ada, "match.finished", "/result/status")).containsExactly("phases_complete");
    }

    @Test
    void aVoteClosesWhenAllAreReadyAndReachesTheScript() {
        Puppet ada = inMatch("""
                function vote_requested(state)
                    return state.ticks == 1 and { template = "map", window_type = "ready_up", options = { { id = "a" }, { id = "b" } } } or nil
                end
                function vote_resolved(template, result, state) state[template] = result.winner return state end
                """);
        advance(100);
        JsonNode id = ada.received("match.vote_start").get(0).path("vote_id");
        assertThatIllegalStateException()
                .isThrownBy(() -> ada.request("vote.veto", Map.of("vote_id", id)))
                .withMessageContaining("no_veto_tokens");
        ada.request("vote.cast", Map.of("vote_id", id, "option_id", "b"));
        advance(100);
        assertThat(texts(ada, "match.vote_tally", "/tallies")).containsExactly("{a:0,b:1}");
        assertThat(texts(ada, "match.vote_result", "/winner")).containsExactly("b");
        assertThat(ada.matchState().path("map").asString()).isEqualTo("b");
    }

    @Test
    void botsFillAQueueAndRememberNothing() {
        write(
                "bots/brain.lua",
                "names = { 'Ann' } local n = 0 function think(id, state) n = n + 1 return { n = n } end");
        Puppet ada = start(MATCH, """
                        match_size, max_players, bots = 3, 3, { script = "bots/brain.lua" }
                        function handle_input(id, input, state) state.players[id] = input.n return state end
                        """).puppet("ada").queue("default");
        advance(8000);
        assertThat(ada.matchId()).isEmpty();
        advance(3000);
        JsonNode players = ada.matchState().path("players");
        assertThat(players.propertyNames())
                .map((id) -> id.replaceAll("_\\p{XDigit}{6}$", ""))
                .containsExactly(ada.id(), "bot_2", "bot_Ann");
        assertThat(players.values()).map(String::valueOf).containsExactly("true", "1", "1");
    }

    @Test
    void aScriptAddsAndRemovesABotThatChases() {
        Puppet ada = inMatch("""
                function join(id, state) state.players[id] = { x = #id, y = 0, hp = 1 } return state end
                function handle_input(id, input, state)
                    if input.bots then game.bots[input.bots]("Zed") else state.right = input.right end
                    return state
                end
                """);
        play(ada, "bots", "add");
        play(ada, "bots", "add");
        assertThat(ada.matchState().path("players")).hasSize(2);
        assertThat(ada.matchState().path("right").asBoolean()).isTrue();
        play(ada, "bots", "remove");
        assertThat(ada.matchState().path("players").propertyNames()).containsExactly(ada.id());
    }

    @Test
    void skillKeepsPlayersApartUntilTheyHaveWaited() {
        Puppet ada = start(MATCH, "match_size, strategy = 2, 'skill_based'")
                .puppet("ada")
                .queue("default", Map.of("skill", 1000));
        this.server.puppet("bob").queue("default", Map.of("skill", 1300));
        advance(9000);
        assertThat(ada.matchId()).isEmpty();
        advance(1000);
        assertThat(ada.matchId()).isPresent();
    }

    @Test
    void aScriptHasTheServersClockAndATestsFunctionsAndCanChat() {
        Puppet ada = inMatch("""
                function handle_input(id, input, state)
                    state.time, state.quest = os.time(), game.quests.next(input.after, nil)
                    game.chat.send("global:news", "herald", "héllo")
                    return state
                end
                """);
        this.server.gameFunction("game.quests.next", String::valueOf).allowChannel("global:news");
        ada.joinChannel("global:news");
        long start = this.server.clock().millis();
        play(ada, "after", 7);
        assertThat(ada.matchState().path("time").asDouble()).isEqualTo((start + 100) / 1000.0);
        assertThat(ada.matchState().path("quest").asString()).isEqualTo("[7, null]");
        assertThat(texts(ada, "chat.message", "/content")).containsExactly("héllo");
    }
}
