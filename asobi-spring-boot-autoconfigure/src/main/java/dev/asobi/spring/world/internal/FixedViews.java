package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.world.WorldView;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.util.Assert;

/** Makes views from given entities, out of the same parts as those that follow a server. */
public final class FixedViews {

    private FixedViews() {}

    public static WorldView of(String selfId, Collection<? extends GameEntity> entities) {
        Assert.notNull(selfId, "'selfId' must not be null");
        Map<String, Entity> byId = new LinkedHashMap<>();
        for (GameEntity entity : entities) {
            Assert.isInstanceOf(Entity.class, entity, "An entity must be the library's own, as from GameEntity.of");
            Assert.isNull(
                    byId.put(entity.id(), (Entity) entity), () -> "Two entities have the id '" + entity.id() + "'");
        }
        int[] slots = new int[byId.size()];
        Arrays.fill(slots, EntityIndex.NO_SLOT);
        ZoneFeed feed = new ZoneFeed(null);
        feed.table = new ZoneTable(
                new EntityIndex(byId.keySet().toArray(String[]::new), slots),
                byId.values().toArray(Entity[]::new),
                0);
        return WorldSnapshot.EMPTY.seenBy(selfId).with(feed, EntityOwners.NONE, 0, 0);
    }
}
