-- A still world whose terrain the test supplies.
game_type = "world"
match_size = 1
max_players = 8
grid_size = 1
zone_size = 200

function terrain_provider() return { module = "asobi_terrain_flat" } end

function init(config) return {} end

function join(player_id, state) return state end

function leave(player_id, state) return state end

function spawn_position(player_id, state) return { x = 50, y = 50 } end

function zone_tick(entities, zone_state) return entities, zone_state end

function handle_input(player_id, input, entities) return entities end

function post_tick(tick, state) return state end
