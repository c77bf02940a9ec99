package dev.asobi.spring.test.internal.world;

import dev.asobi.spring.test.internal.game.Callback;
import dev.asobi.spring.test.internal.game.Coords;
import dev.asobi.spring.test.internal.game.GameHost;
import dev.asobi.spring.test.internal.game.Grid;
import dev.asobi.spring.test.internal.game.Script;
import dev.asobi.spring.test.internal.game.ScriptCrash;
import dev.asobi.spring.test.internal.game.Spawner;
import dev.asobi.spring.test.internal.game.WorldRules;
import dev.asobi.spring.test.internal.net.Limits.Limit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The loaded zones of a world. It loads and unloads them, ticks them, and moves entities between them. */
final class Zones {

    static final long SWEEP_MILLIS = 10_000;

    final WorldRules rules;

    private final Map<Coords, Zone> loaded = new LinkedHashMap<>();

    private final Map<Coords, Zone.Saved> saved = new HashMap<>();

    /** Zones tick side by side on the real server, so nothing passes from one to another within a tick. */
    private final List<Runnable> afterTick = new ArrayList<>();

    private final GameHost host;

    final boolean binaryWire;

    final World world;

    private final Grid grid;

    private JsonNode templates = MissingNode.getInstance();

    private JsonNode generated = MissingNode.getInstance();

    Zones(GameHost host, World world, WorldRules rules, boolean binaryWire) {
        this.host = host;
        this.world = world;
        this.rules = rules;
        this.grid = rules.grid();
        this.binaryWire = binaryWire;
    }

    /** A lazy world is never generated, and starts with no zones. */
    void start() {
        this.templates = this.world.script.askFreshCopy(Callback.SPAWN_TEMPLATES, Script.UNREADABLE_CONFIG);
        if (!this.rules.lazyZones()) {
            this.generated = this.world.script.askFreshCopy(
                    Callback.GENERATE_WORLD, this.host.timers.epochMillis(), Script.UNREADABLE_CONFIG);
            this.grid.all().limit(this.rules.maxActiveZones()).forEach(this::load);
        }
    }

    @Nullable
    Zone get(Coords coords) {
        return this.loaded.get(coords);
    }

    Collection<Zone> all() {
        return this.loaded.values();
    }

    List<Zone> among(List<Coords> coords) {
        return coords.stream().map(this.loaded::get).filter(Objects::nonNull).toList();
    }

    List<Zone> neighbours(Coords coords) {
        return among(this.grid.neighbours(coords));
    }

    /** Returns {@code null} if no more zones may be loaded, or the script fails to. */
    @Nullable
    Zone load(Coords coords) {
        Zone zone = this.loaded.get(coords);
        if (zone != null || this.loaded.size() >= this.rules.maxActiveZones()) {
            return zone;
        }
        // Of what generate_world returns for a zone, only its game_state reaches the script.
        Zone.Saved start = this.saved.getOrDefault(
                coords,
                new Zone.Saved(
                        this.generated.path(coords.x() + "," + coords.y()).path("game_state"),
                        new Spawner(this.templates, this.host.random)));
        try {
            zone = new Zone(this.host, this, coords, start);
        } catch (ScriptCrash crash) {
            return null;
        }
        this.loaded.put(coords, zone);
        this.world.loaded(zone);
        return zone;
    }

    /** Marks a zone that no player is near, so that the next sweep unloads it if it is empty. */
    void release(Coords coords) {
        Zone zone = this.loaded.get(coords);
        if (zone != null) {
            zone.activeAt = this.host.timers.now() - this.rules.zoneIdleTimeout() - 1;
        }
    }

    /** Unloads the empty zones that nobody has heard for a while, whether or not the world is lazy. */
    void sweep() {
        long now = this.host.timers.now();
        for (Zone zone : List.copyOf(all())) {
            if (now - zone.activeAt <= this.rules.zoneIdleTimeout()) {
                continue;
            }
            zone.activeAt = now;
            if (zone.entities.isEmpty()) {
                Zone.Saved kept = this.rules.persistent() ? zone.save() : null;
                if (kept != null) {
                    this.saved.put(zone.coords, kept);
                }
                close(zone);
            }
        }
    }

    void close(Zone zone) {
        zone.close();
        this.loaded.remove(zone.coords, zone);
    }

    void tick(long tick) {
        List<Zone> due = all().stream().filter((zone) -> zone.isDue(tick)).toList();
        due.forEach((zone) -> zone.tick(tick));
        if (this.rules.borderBand() > 0) {
            due.forEach(this::publishBorder);
        }
        List<Runnable> tasks = List.copyOf(this.afterTick);
        this.afterTick.clear();
        tasks.forEach(Runnable::run);
    }

    void afterTick(Runnable task) {
        this.afterTick.add(task);
    }

    /** Only the types {@code player} and {@code npc} ever change zone. One that may not is put back inside its own. */
    void transferLeavingEntities(Zone zone) {
        List<Map.Entry<String, ObjectNode>> leavers = zone.entities.entrySet().stream()
                .filter((entity) -> this.grid.hasLeft(zone.coords, entity.getValue()))
                .map(Map.Entry::copyOf)
                .toList();
        for (Map.Entry<String, ObjectNode> leaver : leavers) {
            String id = leaver.getKey();
            ObjectNode entity = leaver.getValue();
            boolean free = switch (entity.path("type").stringValue("")) {
                case "player" -> sendPlayer(id, entity);
                case "npc" -> sendNpc(zone, id, entity);
                default -> true;
            };
            if (!free) {
                zone.entities.put(id, this.grid.confine(zone.coords, entity));
            }
        }
    }

    private boolean sendPlayer(String playerId, ObjectNode entity) {
        if (!this.host.limits.admits(Limit.PLAYER_CROSSING, playerId, Limit.SERVER_CROSSING, "crossing_rate_limited")) {
            return false;
        }
        afterTick(() -> this.world.move(playerId, entity));
        return true;
    }

    private boolean sendNpc(Zone from, String id, ObjectNode entity) {
        Zone to = load(this.grid.zoneOf(entity));
        if (to != null) {
            from.entities.remove(id);
            afterTick(() -> to.add(id, entity));
        }
        return to != null;
    }

    private void publishBorder(Zone zone) {
        zone.border.clear();
        zone.entities.forEach((id, entity) -> {
            if (this.grid.isInBand(zone.coords, entity, this.rules.borderBand())) {
                zone.border.put(id, entity);
            }
        });
    }
}
