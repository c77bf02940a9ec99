package dev.asobi.spring.protocol.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.asobi.spring.protocol.GameEntity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class EntityTests {

    private final AsobiJson json = new AsobiJson();

    private final GameEntity wolf =
            entity("'x':3,'y':4.0,'role':'wolf','hit_points':7.9,'awake':true,'prey':null,'bag':['bone']");

    @Test
    void readsFieldsByTypeAndFallsBackOnAnyOther() {
        assertThat(this.wolf.text("role")).isEqualTo("wolf");
        assertThat(this.wolf.text("x")).isNull();
        assertThat(this.wolf.number("role")).isNaN();
        assertThat(this.wolf.integer("hit_points", 0)).isEqualTo(7);
        assertThat(this.wolf.flag("awake")).isTrue();
        assertThat(this.wolf.fields()).containsEntry("prey", null);
        assertThat(this.wolf.field("bag").as(String[].class)).containsExactly("bone");
        assertThat(this.wolf.field("missing").isNull()).isTrue();
        assertThat(this.wolf.distanceTo(entity("'x':0,'y':0"))).isEqualTo(5);
    }

    @Test
    void bindsWithItsId() {
        assertThat(this.wolf.as(Wolf.class)).isEqualTo(new Wolf("e", 3, 7.9, List.of("bone")));
    }

    @Test
    void withMakesACopyOfPlainValues() {
        List<String> bag = new ArrayList<>(List.of("meat"));
        GameEntity changed = this.wolf.with("x", 9).with("bag", bag).with("speed", 1.5f);
        bag.clear();

        assertThat(changed.fields())
                .containsEntry("x", 9L)
                .containsEntry("bag", List.of("meat"))
                .containsEntry("speed", 1.5);
        assertThat(this.wolf.x()).isEqualTo(3);
        assertThat(this.wolf.fields()).doesNotContainKey("speed");
    }

    @Test
    void equalityIsThatOfAMap() {
        GameEntity entity = entity("'x':1,'y':null");
        Map<String, Object> copy = new HashMap<>(entity.fields());

        assertThat(entity)
                .isEqualTo(entity("'y':null,'x':1"))
                .hasSameHashCodeAs(entity("'y':null,'x':1"))
                .isNotEqualTo(entity("'x':1,'z':null"));
        assertThat(entity.fields()).isEqualTo(copy).hasSameHashCodeAs(copy);
    }

    private GameEntity entity(String fields) {
        Frame frame = WireSamples.text(
                new FrameDecoder(this.json),
                "{'type':'world.tick','payload':{'updates':[{" + fields + ",'id':'e','op':'a'}]}}");
        return Entity.of(frame.zoneFrame().tick().updates().get(0), this.json);
    }

    record Wolf(String id, double x, double hitPoints, List<String> bag) {}
}
