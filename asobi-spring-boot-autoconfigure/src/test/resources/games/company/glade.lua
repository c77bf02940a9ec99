-- A world of five seats, which ends with its last player. The matchmaker makes one for two.
game_type = "world"
match_size = 2
max_players = 5
tick_rate = 200
grid_size = 1
zone_size = 200

function init(config) return {} end
function generate_world(seed, config) return { ["0,0"] = {} } end
function join(player_id, state) return state end
function leave(player_id, state) return state end
function spawn_position(player_id, state) return { x = 100, y = 100 } end
function zone_tick(entities, zone_state) return entities, zone_state end
function handle_input(player_id, input, entities) return entities end
function post_tick(tick, state) return state end
