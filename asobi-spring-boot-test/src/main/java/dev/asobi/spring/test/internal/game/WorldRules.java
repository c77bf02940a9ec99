package dev.asobi.spring.test.internal.game;

/**
 * The settings of a world. Times are in milliseconds.
 *
 * @param playerTtl how long a dropped player is kept: not at all if 0, and for ever if -1
 * @param borderBand how much of a zone its neighbours can query, as a fraction of its width
 */
public record WorldRules(
        Grid grid,
        int tickRate,
        int broadcastInterval,
        boolean lazyZones,
        int zoneIdleTimeout,
        int maxActiveZones,
        int coldTickDivisor,
        double borderBand,
        boolean persistent,
        int emptyGrace,
        int playerTtl) {

    private static final int LARGEST_EAGER_GRID = 100;

    static WorldRules read(Declarations globals) {
        Grid grid = new Grid(
                globals.integer("grid_size", 1, 10),
                globals.integer("zone_size", 1, 200),
                globals.integer("view_radius", 0, 1));
        WorldRules defaults = defaults(grid, globals.integer("tick_rate", 1, 50));
        return new WorldRules(
                grid,
                defaults.tickRate,
                globals.integer("broadcast_interval", 1, defaults.broadcastInterval),
                globals.flag("lazy_zones", defaults.lazyZones),
                globals.integer("zone_idle_timeout", 1, defaults.zoneIdleTimeout),
                globals.integer("max_active_zones", 1, defaults.maxActiveZones),
                globals.integer("cold_tick_divisor", 1, defaults.coldTickDivisor),
                globals.fraction("border_band"),
                globals.flag("persistent", defaults.persistent),
                globals.integer("empty_grace_ms", 0, defaults.emptyGrace),
                globals.integer("player_ttl_ms", -1, defaults.playerTtl));
    }

    /** The rules of a world that the matchmaker starts, which drops most of the mode's settings. */
    public WorldRules matchmade() {
        return defaults(this.grid, this.tickRate);
    }

    private static WorldRules defaults(Grid grid, int tickRate) {
        return new WorldRules(grid, tickRate, 3, grid.size() > LARGEST_EAGER_GRID, 30_000, 10_000, 10, 0, false, 0, 0);
    }
}
