package dev.asobi.spring.world.internal;

import dev.asobi.spring.protocol.GameEntity;
import dev.asobi.spring.protocol.WorldTick;
import dev.asobi.spring.protocol.Zone;
import dev.asobi.spring.protocol.internal.AsobiJson;
import dev.asobi.spring.protocol.internal.Entity;
import dev.asobi.spring.protocol.internal.Frame;
import dev.asobi.spring.protocol.internal.ZoneFrame;
import dev.asobi.spring.world.WorldView;
import dev.asobi.spring.world.internal.TickResult.Outcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * One client's world: follows each zone's sequence and publishes the view. Only {@link #view()} is thread-safe.
 *
 * <p>The server sends each zone as a keyframe and then numbered deltas. A skipped number means that a frame was
 * lost, which only another keyframe repairs. A frame with a zone and no number is a zone exit: the zone has gone
 * out of the player's range. A binary delta names entities by slot, and only a binary keyframe binds all the slots.
 */
public final class WorldModel {

    static final int MAX_ZONES = 256;

    /** A frame or two from the world just left are routine. More mean that the zone's keyframe was lost. */
    static final int FRAMES_BEFORE_RESYNC = 3;

    /** After this many frames from elsewhere, a silent zone with nothing in it is taken to be out of view. */
    static final int FRAMES_BEFORE_GIVING_UP = 512;

    private final AsobiJson json;

    private final long maxSize;

    private final List<ZoneFeed> feeds = new ArrayList<>();

    /** The feeds' zones again, in one array: among thousands of bots, a search through objects misses the CPU's cache. */
    private long[] keys = {};

    private boolean mayNeedResync;

    private volatile WorldSnapshot view = WorldSnapshot.EMPTY;

    private EntityOwners owners = EntityOwners.NONE;

    private @Nullable String playerId;

    /** The zone that last added the player outside a keyframe: any other copy that a keyframe shows is out of date. */
    private @Nullable ZoneFeed ownZone;

    private long frames;

    /** The bytes of all the tables. */
    private long size;

    /** Creates a model that leaves out the zones that would take its view past a number of bytes. */
    public WorldModel(AsobiJson json, long maxSize) {
        this.json = json;
        this.maxSize = maxSize;
    }

    /** Makes a view of given entities, for a unit test, out of the same parts as one that follows a server. */
    public static WorldView viewOf(String selfId, Collection<? extends GameEntity> entities) {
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

    public void playerId(String id) {
        this.playerId = id;
        this.view = this.view.seenBy(id);
    }

    public WorldView view() {
        return this.view;
    }

    /** Returns the zone of the entity that the view shows as the player's own. */
    public @Nullable Zone selfZone() {
        return this.view.selfZone();
    }

    /** Applies a {@code world.tick}. A frame after a gap is applied as far as it can be, since a resync may be slow. */
    public TickResult apply(Frame tickFrame) {
        ZoneFrame frame = Objects.requireNonNull(tickFrame.zoneFrame(), "Not a world.tick");
        WorldTick tick = frame.tick();
        Long sequence = tick.frameSeq();

        this.frames++;
        if (tick.zone() != null && sequence == null) {
            return zoneExit(find(tick.zone()), frame);
        }
        ZoneFeed feed = open(tick.zone());
        if (feed.leftOutSize > 0 && !tick.keyframe()) {
            return whileLeftOut(feed, frame);
        }
        if (tick.keyframe()) {
            feed.leftOutSize = 0;
            feed.sequence = (sequence != null) ? sequence : 0;
            feed.needsResync = false;
            feed.updateSlots(true, frame.isBinary());
            return advance(feed, ZoneTable.EMPTY, frame).with(Outcome.KEYFRAME);
        }
        if (tick.zone() == null || sequence == null) {
            return advance(feed, tableOf(feed), frame).with(Outcome.APPLIED);
        }
        return delta(feed, sequence, frame);
    }

    /** A resync would only bring the keyframe that did not fit, unless the player has walked in: its zone goes first. */
    private TickResult whileLeftOut(ZoneFeed feed, ZoneFrame frame) {

        if (feed.leftOutSize <= this.maxSize && addsPlayer(frame)) {
            markForResync(feed);
        }
        return ignore(feed, frame);
    }

    private TickResult delta(ZoneFeed feed, long sequence, ZoneFrame frame) {
        ZoneTable table = feed.table;
        if (table == null || sequence <= feed.sequence) {

            if (table == null
                    && !feed.needsResync
                    && (++feed.framesWithoutKeyframe >= FRAMES_BEFORE_RESYNC || addsPlayer(frame))) {
                markForResync(feed);
                return ignore(feed, frame).with(Outcome.GAP);
            }
            return ignore(feed, frame);
        }
        boolean skipped = sequence != feed.sequence + 1;
        feed.sequence = sequence;
        TickResult result = advance(feed, table, frame);
        feed.updateSlots(false, frame.isBinary());
        boolean lacksSlots = frame.isBinary() && feed.slots != ZoneFeed.Slots.BOUND;
        if (feed.leftOutSize > 0) {
            return result;
        }
        if (lacksSlots && feed.slots == ZoneFeed.Slots.REFUSED) {
            markForResync(feed);
            return result.with(Outcome.NEEDS_TEXT);
        }
        feed.slots = lacksSlots ? ZoneFeed.Slots.ASKED_FOR : feed.slots;
        boolean gap = skipped || ((result.outcome() == Outcome.GAP || lacksSlots) && !feed.needsResync);
        if (gap) {
            markForResync(feed);
        }
        return result.with(gap ? Outcome.GAP : Outcome.APPLIED);
    }

    /** Joining the world that it is in respawns the player with no keyframe for the zones that it already heard. */
    private boolean addsPlayer(ZoneFrame frame) {
        return frame.tick().updates().stream()
                .anyMatch((update) ->
                        update.op() == WorldTick.Op.ADD && update.id().equals(this.playerId));
    }

    private TickResult zoneExit(@Nullable ZoneFeed feed, ZoneFrame frame) {

        TickResult result =
                ignore(feed, frame).with((feed != null && feed.table != null) ? Outcome.APPLIED : Outcome.IGNORED);
        if (feed != null) {
            close(feed);
            resyncZonesThatFit();
        }
        return result;
    }

    /** Applies a frame to a table. The outcome is {@code GAP} if the frame refers to an entity that the table lacks. */
    private TickResult advance(ZoneFeed feed, ZoneTable from, ZoneFrame frame) {
        Transition transition = SharedTransitions.apply(from, frame, this.json);
        TickResult result = transition.result();
        int evicted = makeRoom(feed, transition.after());
        if (!fits(feed, transition.after())) {
            leaveOut(feed, transition.after().heapSize());
            return new TickResult(Outcome.APPLIED, result.resolved(), 1);
        }
        ZoneTable before = tableOf(feed);
        boolean keyframe = frame.tick().keyframe();
        feed.table = transition.after();
        this.size += feed.table.heapSize() - before.heapSize();
        long superseded = (feed.table == before) ? 0 : (keyframe ? before.heapSize() : transition.superseded());
        if (!keyframe && this.playerId != null && transition.added().contains(this.playerId)) {
            this.ownZone = feed;
        }
        String pinnedId =
                (keyframe && this.playerId != null && tableOf(this.ownZone).has(this.playerId)) ? this.playerId : null;
        this.owners = this.owners.after(feed, before, transition.added(), keyframe, this.feeds, pinnedId);
        this.view = this.view.with(feed, this.owners, frame.tick().tick(), superseded);
        return (evicted == 0) ? result : new TickResult(result.outcome(), result.resolved(), evicted);
    }

    private boolean fits(ZoneFeed feed, ZoneTable next) {
        return this.size - tableOf(feed).heapSize() + next.heapSize() <= this.maxSize;
    }

    /** Leaves out the largest other zones if the player's own zone needs their room, and returns how many. */
    private int makeRoom(ZoneFeed feed, ZoneTable next) {
        int evicted = 0;
        while (!fits(feed, next)
                && next.heapSize() <= this.maxSize
                && this.playerId != null
                && next.has(this.playerId)) {
            ZoneFeed largest = this.feeds.stream()
                    .filter((other) -> other != feed)
                    .max(Comparator.comparingLong((other) -> tableOf(other).heapSize()))
                    .orElseThrow();
            leaveOut(largest, tableOf(largest).heapSize());
            evicted++;
        }
        return evicted;
    }

    private void leaveOut(ZoneFeed feed, long tableSize) {
        dropTable(feed);
        feed.leftOutSize = (int) Math.min(tableSize, Integer.MAX_VALUE);
        feed.needsResync = false;
    }

    /** Asks again for the zones left out that now fit. Only a zone exit leads here, so the asking cannot loop. */
    private void resyncZonesThatFit() {
        long room = this.maxSize - this.size;
        for (ZoneFeed feed : this.feeds) {
            if (feed.leftOutSize > 0 && feed.leftOutSize <= room) {
                room -= feed.leftOutSize;
                markForResync(feed);
            }
        }
    }

    /** Changes no table, but still resolves a binary frame's slots for the listeners. */
    private TickResult ignore(@Nullable ZoneFeed feed, ZoneFrame frame) {
        return frame.isBinary()
                ? SharedTransitions.apply(tableOf(feed), frame, this.json)
                        .result()
                        .with(Outcome.IGNORED)
                : TickResult.IGNORED;
    }

    private static ZoneTable tableOf(@Nullable ZoneFeed feed) {
        return (feed != null && feed.table != null) ? feed.table : ZoneTable.EMPTY;
    }

    /** Returns a binary tick that has yet to be applied, with ids in place of its slots. It changes nothing. */
    public WorldTick withIds(Frame tickFrame) {
        ZoneFrame frame = Objects.requireNonNull(tickFrame.zoneFrame());
        ZoneTable table = frame.tick().keyframe()
                ? ZoneTable.EMPTY
                : tableOf(find(frame.tick().zone()));
        return Objects.requireNonNull(SharedTransitions.apply(table, frame, this.json)
                        .result()
                        .resolved())
                .payload()
                .as(WorldTick.class);
    }

    public Keyframes keyframes() {
        return new Keyframes(this.view, this.feeds);
    }

    /** Notes that a zone's frame could not be read. If the zone is unknown, its next sequence number will tell. */
    public void damaged(@Nullable Zone zone) {
        ZoneFeed feed = (zone != null) ? open(zone) : null;
        if (feed != null && feed.leftOutSize == 0) {
            markForResync(feed);
        }
    }

    private void markForResync(ZoneFeed feed) {
        feed.needsResync = true;
        this.mayNeedResync = true;
    }

    /** Returns the zones that wait for a keyframe to put them right. */
    public Set<Zone> needingResync() {
        if (!this.mayNeedResync) {
            return Set.of();
        }
        this.mayNeedResync = this.feeds.stream().anyMatch((feed) -> feed.needsResync);
        Set<Zone> zones = new LinkedHashSet<>();
        for (ZoneFeed feed : this.feeds) {
            boolean outOfView = !feed.holdsEntities() && this.frames - feed.lastFrameAt > FRAMES_BEFORE_GIVING_UP;
            if (feed.needsResync && feed.zone != null && !outOfView) {
                zones.add(feed.zone);
            }
        }
        return zones;
    }

    /** Forgets the world. Each zone is then ignored until its keyframe. */
    public void clear() {
        this.feeds.clear();
        reindex();
        this.owners = EntityOwners.NONE;
        this.ownZone = null;

        this.size = 0;
        this.view = this.view.cleared();
    }

    private @Nullable ZoneFeed find(@Nullable Zone zone) {
        long key = keyOf(zone);
        for (int index = 0; index < this.keys.length; index++) {
            if (this.keys[index] == key && (this.feeds.get(index).zone == null) == (zone == null)) {
                return this.feeds.get(index);
            }
        }
        return null;
    }

    private void reindex() {
        this.keys = this.feeds.stream().mapToLong((feed) -> keyOf(feed.zone)).toArray();
    }

    private static long keyOf(@Nullable Zone zone) {
        return (zone == null) ? 0 : (long) zone.x() << Integer.SIZE | Integer.toUnsignedLong(zone.y());
    }

    private ZoneFeed open(@Nullable Zone zone) {
        ZoneFeed feed = find(zone);
        if (feed == null) {
            if (this.feeds.size() == MAX_ZONES) {
                // The server sends no exit for an empty zone, so a moving player accumulates them. Drop them first.
                close(Collections.min(
                        this.feeds,
                        Comparator.comparing(ZoneFeed::holdsEntities)
                                .thenComparingLong((candidate) -> candidate.lastFrameAt)));
            }
            feed = new ZoneFeed(zone);
            this.feeds.add(feed);
            reindex();
        }
        feed.lastFrameAt = this.frames;
        return feed;
    }

    private void close(ZoneFeed feed) {
        this.feeds.remove(feed);
        reindex();
        dropTable(feed);
    }

    private void dropTable(ZoneFeed feed) {
        ZoneTable before = tableOf(feed);
        feed.table = null;
        this.size -= before.heapSize();
        this.owners = this.owners.after(feed, before, List.of(), false, this.feeds, null);
        this.view = this.view.with(feed, this.owners, 0, before.heapSize());
    }
}
