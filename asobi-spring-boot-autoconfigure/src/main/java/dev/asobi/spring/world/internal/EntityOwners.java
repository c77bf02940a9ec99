package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.internal.Entity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which zone's copy to show of an entity that is in several, as it is while it crosses a border. Immutable. It
 * follows the order in which one client received the adds, so it is kept apart from the tables, which are shared.
 *
 * <p>The newer add wins. A keyframe does not say how old its adds are, though, and may show a motionless old copy:
 * so its claim yields to a zone where the entity then changes.
 */
final class EntityOwners {

    static final EntityOwners NONE = new EntityOwners(Map.of());

    private final Map<String, Claim> byId;

    private EntityOwners(Map<String, Claim> byId) {
        this.byId = byId;
    }

    Set<String> ids() {
        return this.byId.keySet();
    }

    /** Returns whether a zone's copy of an entity gives way to another zone's. */
    boolean hides(ZoneFeed feed, String id) {
        Claim claim = this.byId.isEmpty() ? null : this.byId.get(id);
        return claim != null && claim.newestFirst().get(0) != feed;
    }

    /**
     * Returns the claims after a zone's table has changed or gone.
     *
     * @param added the ids that the frame added
     * @param pinnedId an id that a keyframe may not take from another zone
     */
    EntityOwners after(
            ZoneFeed feed,
            ZoneTable before,
            List<String> added,
            boolean keyframe,
            List<ZoneFeed> feeds,
            @Nullable String pinnedId) {
        Map<String, Claim> changed = null;
        if (!this.byId.isEmpty()) {
            for (Map.Entry<String, Claim> entry : this.byId.entrySet()) {
                Claim claim = entry.getValue().afterChange(entry.getKey(), feed, before);
                if (claim != entry.getValue()) {
                    changed = put(changed, entry.getKey(), claim);
                }
            }
        }
        for (int index = 0; index < added.size(); index++) {
            String id = added.get(index);
            // A keyframe that repeats what the zone held makes nothing newer.
            Claim otherClaim = (keyframe && before.has(id)) ? null : otherClaim(id, feed, feeds);
            if (otherClaim != null) {
                changed = put(
                        changed,
                        id,
                        (keyframe && id.equals(pinnedId))
                                ? otherClaim.withLast(feed)
                                : otherClaim.withFirst(feed, !keyframe));
            }
        }
        if (changed == null) {
            return this;
        }
        return changed.isEmpty() ? NONE : new EntityOwners(changed);
    }

    private @Nullable Claim otherClaim(String id, ZoneFeed feed, List<ZoneFeed> feeds) {
        for (int index = 0; index < feeds.size(); index++) {
            ZoneFeed other = feeds.get(index);
            if (other != feed && other.table != null && other.table.has(id)) {
                Claim known = this.byId.get(id);
                return (known != null) ? known : new Claim(List.of(other), true);
            }
        }
        return null;
    }

    private Map<String, Claim> put(@Nullable Map<String, Claim> changed, String id, Claim claim) {
        Map<String, Claim> owners = (changed != null) ? changed : new HashMap<>(this.byId);
        if (claim.newestFirst().size() > 1) {
            owners.put(id, claim);
        } else {
            owners.remove(id);
        }
        return owners;
    }

    private record Claim(List<ZoneFeed> newestFirst, boolean certain) {

        Claim afterChange(String id, ZoneFeed feed, ZoneTable before) {
            int rank = this.newestFirst.indexOf(feed);
            if (rank < 0) {
                return this;
            }
            Entity now = (feed.table != null) ? feed.table.get(id) : null;
            if (now == null) {
                return new Claim(without(feed), this.certain);
            }
            return (rank > 0 && !this.certain && !now.equals(before.get(id))) ? withFirst(feed, false) : this;
        }

        Claim withFirst(ZoneFeed feed, boolean certain) {
            List<ZoneFeed> order = without(feed);
            order.add(0, feed);
            return new Claim(order, certain);
        }

        Claim withLast(ZoneFeed feed) {
            List<ZoneFeed> order = without(feed);
            order.add(feed);
            return new Claim(order, false);
        }

        private List<ZoneFeed> without(ZoneFeed feed) {
            List<ZoneFeed> order = new ArrayList<>(this.newestFirst);
            order.remove(feed);
            return order;
        }
    }
}
