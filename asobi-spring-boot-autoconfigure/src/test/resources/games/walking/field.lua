game_type = "world"
match_size = 1
max_players = 50
grid_size = 3
zone_size = 200
view_radius = 2

local rules = require("rules")

function init(config) return {} end
function generate_world(seed, config)
    local zones = {}
    for x = 0, 2 do for y = 0, 2 do zones[x .. "," .. y] = {} end end
    return zones
end
function spawn_position(player_id, state) return { x = 30, y = 30 } end
function join(player_id, state) return state end
function leave(player_id, state) return state end
function handle_input(player_id, input, entities)
    rules.apply(entities[player_id], input, rules.field)
    return entities
end
function zone_tick(entities, zone)
    rules.coast(entities, rules.field)
    return entities, zone
end
function post_tick(tick, state) return state end
