package dev.asobi.spring.world;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.FrameDecoder;
import dev.asobi.spring.protocol.internal.WireSamples;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FixedViewTests {

    private final GameEntity me = GameEntity.of("me", Map.of("x", 0, "y", 0));

    private final GameEntity other = GameEntity.of("other", Map.of("x", 3, "y", 4));

    @Test
    void aSheepFearsTheNearestWolf() {
        WorldView view = WorldView.of(
                "dolly",
                List.of(
                        GameEntity.of("dolly", Map.of("x", 0, "y", 0)),
                        GameEntity.of("shaun", Map.of("x", 1, "y", 0)),
                        GameEntity.of("grey", Map.of("x", 3, "y", 4, "role", "wolf"))));

        assertThat(view.nearest((entity) -> "wolf".equals(entity.text("role"))))
                .map(GameEntity::id)
                .contains("grey");
    }

    @Test
    void aViewSearchesAsARealOneDoes() {
        WorldView view = WorldView.of("me", List.of(this.me, this.other, GameEntity.of("nowhere", Map.of())));

        assertThat(view.self()).contains(this.me);
        assertThat(view.entities()).hasSize(3);
        assertThat(view.within(5)).containsExactly(this.other);
        assertThat(view.within(0, 0, 4.9)).containsExactly(this.me);
        assertThat(view.zones()).isEmpty();
    }

    @Test
    void aViewNeedNotHoldThePlayer() {
        assertThat(WorldView.of("me", List.of(this.other)).nearest()).isEmpty();
        assertThat(WorldView.of("me", List.of()).self()).isEmpty();
    }

    @Test
    void aViewHoldsEachIdOnce() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> WorldView.of("me", List.of(this.me, this.me.with("x", 1))))
                .withMessageContaining("'me'");
    }

    @Test
    void anEntityHasTheValuesThatTheWireWouldGiveIt() {
        Map<String, Object> fields = new HashMap<>(Map.of("hp", 3, "speed", 0.5f, "bag", List.of(new Item(2))));
        fields.put("target", null);
        GameEntity entity = GameEntity.of("e", fields);
        fields.clear();

        WorldTick tick = WireSamples.text(
                        new FrameDecoder(new AsobiJson()),
                        "{'type':'world.tick','payload':{'updates':[{'hp':3,'speed':0.5,'bag':[{'hit_points':2}],'target':null,'id':'e','op':'a'}]}}")
                .payload()
                .as(WorldTick.class);
        assertThat(entity.fields()).isEqualTo(tick.updates().get(0).fields());
        assertThat(entity.as(Hero.class)).isEqualTo(new Hero("e", 3, List.of(new Item(2))));
    }

    record Item(int hitPoints) {}

    record Hero(String id, int hp, List<Item> bag) {}
}
