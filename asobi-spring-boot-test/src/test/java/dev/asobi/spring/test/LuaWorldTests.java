package dev.asobi.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a world's script can do, beyond what the recordings show. */
class LuaWorldTests extends TestGame {

    private static final String SPAWNS = """
            function spawn_templates()
                return { rat = { base_state = { hp = 2 } }, ore = { type = "ore", respawn = { delay = 500, max_respawns = 2 } } }
            end
            """;

    @Test
    void aLazyWorldLoadsOnlyTheZonesThatAreEntered() {
        Puppet ada = inWorld(SPAWNS + """
                grid_size, max_active_zones = 2000, 3
                function act(id, input) if input.rat then game.zone.spawn("rat", input.rat, 50) end end
                """);
        play(ada, "x", 150_050);
        play(ada, "rat", 150_150);
        play(ada, "rat", 190_000);
        assertThat(ada.entities().values())
                .map((entity) -> entity.path("x").asInt())
                .as("the second rat has no zone to go to")
                .containsExactlyInAnyOrder(150_050, 150_150, 150_099);
        advance(10_000);
        play(ada, "x", 50_000);
        assertThat(ada.entities())
                .as("the first zone was unloaded, which made room")
                .containsOnlyKeys(ada.id());
    }

    @Test
    void aWorldNeedsNoZoneTickAndNoInputHandlerUntilThereIsInput() {
        Puppet ada = inWorld("zone_tick, handle_input = nil, nil");
        assertThat(ada.self().path("x").asInt()).isEqualTo(50);
        assertThat(errors()).isEmpty();
        play(ada, "x", 60);
        assertThat(ada.self().path("x").asInt()).isEqualTo(50);
        assertThat(errors()).singleElement().asString().contains("in handle_input: it is not defined");
    }

    @Test
    void aZoneHasItsOwnGlobalsAndForgetsItsStateWhenUnloaded() {
        assertThat(visitsAfterAnAbsence("")).containsExactly("1", "1", "1");
    }

    @Test
    void aPersistentWorldKeepsItsZonesStateAndOutlivesItsPlayers() {
        assertThat(visitsAfterAnAbsence("persistent = true")).containsExactly("1", "1", "2");
        Puppet ada = this.server.puppet("ada").leave();
        assertThat(ada.request("world.list", Map.of()).path("worlds")).hasSize(1);
    }

    @Test
    void onlyTheGameStateOfAGeneratedZoneReachesIt() {
        Puppet ada = inWorld("""
                function generate_world() return { ["0,0"] = { lost = 1, game_state = { kept = 2 } } } end
                function zone_tick(entities, zone) entities.sign = zone return entities, zone end
                """);
        assertThat(ada.entity("sign").propertyNames()).contains("kept").doesNotContain("lost");
    }

    @Test
    void respawnsStopAtTheTemplatesLimit() {
        Puppet ada = inWorld(SPAWNS + """
                function act(id, input, entities)
                    if input.spawn then game.send(id, game.zone.spawn(input.spawn, 1, 2)) end
                    for other in pairs(entities) do if input.mine and other ~= id then game.zone.despawn(other) end end
                end
                """);
        play(ada, "spawn", "typo");
        play(ada, "spawn", "ore");
        assertThat(texts(ada, "game.message", "/message")).containsExactly("false", "true");
        for (int left : List.of(2, 1)) {
            play(ada, "mine", true);
            assertThat(ada.entities()).hasSize(1);
            advance(1000);
            assertThat(ada.entities()).hasSize(left);
        }
    }

    @Test
    void aZoneSeesAndAffectsTheEdgeOfItsNeighbour() {
        Puppet ada = inWorld(SPAWNS + """
                border_band = 0.3
                function act(id, input)
                    if input.rat then game.zone.spawn("rat", input.rat, 50) end
                    for _, hit in ipairs(input.hit and game.spatial.neighbours_radius(50, 50, 500) or {}) do
                        game.zone.apply(hit.id, { damage = input.hit })
                    end
                end
                function handle_effects(effects, entities)
                    for _, effect in ipairs(effects) do entities[effect.entity_id].hp = 2 - effect.event.damage end
                    return entities
                end
                """);
        play(ada, "rat", 120);
        play(ada, "rat", 150);
        play(ada, "hit", 1);
        assertThat(ada.entities().values())
                .map((entity) -> entity.path("x") + ":" + entity.path("hp"))
                .containsExactlyInAnyOrder("50:", "120:1", "150:2");
    }

    @Test
    void spatialQueriesFilterSortAndLimit() {
        Puppet ada = inWorld("""
                local all = { a = { x = 1, y = 0 }, b = { x = 2, y = 0, type = "t" }, c = { x = 3, y = 4, type = "t" }, d = { n = 1 } }
                function act(id)
                    for _, hits in ipairs({
                        game.spatial.query_radius(all, 0, 0, 3),
                        game.spatial.query_radius(all, 0, 0, 5, { sort = "farthest", max_results = 2 }),
                        game.spatial.query_radius(all, 0, 0, 5, { sort = "nearest", exclude = { "b" } }),
                        game.spatial.nearest(all, 0, 0, 1, { type = "t" }),
                    }) do
                        local ids = ""
                        for _, hit in ipairs(hits) do ids = ids .. hit.id end
                        game.send(id, ids)
                    end
                    game.send(id, { game.spatial.distance(all.a, all.b), game.spatial.in_range(all.a, all.c, 4) })
                end
                """);
        play(ada, "go", true);
        assertThat(texts(ada, "game.message", "/message")).containsExactly("ba", "cb", "ac", "b", "[1.0,false]");
    }

    @ParameterizedTest
    @CsvSource({"false, 9500", "true, 1000"})
    void anEmptyZoneTicksRarelyUnlessItKeepsHot(boolean hot, long twentiethTick) {
        Puppet ada = inWorld("""
                function zone_tick(entities, zone)
                    zone = zone or { n = 0, _keep_hot = %s }
                    zone.n = zone.n + 1
                    if zone.n == 20 and not next(entities) then game.broadcast("twenty", {}) end
                    return entities, zone
                end
                """.formatted(hot));
        advance(twentiethTick - 200);
        assertThat(ada.received("world.twenty")).isEmpty();
        advance(50);
        assertThat(ada.received("world.twenty")).hasSize(8);
    }

    @Test
    void aWorldFinishesFromPostTick() {
        Puppet ada = inWorld("""
                function post_tick(tick, state) state._finished, state._result = tick == 5, { at = tick } return state end
                """);
        advance(300);
        assertThat(texts(ada, "world.finished", "/result")).containsExactly("{at:5}");
        assertThat(this.server.state().worldOf(ada.id())).isEmpty();
    }

    @Test
    void theModesFlagsHideItAndCloseItToQuickPlay() {
        Puppet ada = start(WORLD, "listed, quick_play = false, false").puppet("ada");
        assertThatIllegalStateException()
                .isThrownBy(() -> ada.enterWorld("default"))
                .withMessageContaining("quick_play_disabled");
        ada.request("world.create", Map.of("mode", "default"));
        assertThat(ada.request("world.list", Map.of()).path("worlds")).isEmpty();
    }

    /** Counts the visits to the first zone, to the last, and to the first again once it has been swept. */
    private List<String> visitsAfterAnAbsence(String settings) {
        Puppet ada = inWorld(settings + """
                 view_radius = 0
                function act(id, input) visitor = input.visit and id end
                function zone_tick(entities, zone)
                    zone = zone or { visits = 0 }
                    if visitor then zone.visits = zone.visits + 1 game.send(visitor, zone.visits) visitor = nil end
                    return entities, zone
                end
                """);
        for (int x : List.of(50, 250, 50)) {
            play(ada, "x", x);
            play(ada, "visit", true);
            advance(10_000);
        }
        return texts(ada, "game.message", "/message");
    }
}
