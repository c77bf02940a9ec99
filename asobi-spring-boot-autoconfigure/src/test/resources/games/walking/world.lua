-- Declares a world of 3 by 3 zones, and returns the function that gives it its walls.
game_type = "world"
match_size = 1
max_players = 50
grid_size = 3
zone_size = 200
view_radius = 2

function init(config) return {} end
function generate_world(seed, config)
    local zones = {}
    for x = 0, 2 do for y = 0, 2 do zones[x .. "," .. y] = {} end end
    return zones
end
function spawn_position(player_id, state) return { x = 30, y = 30 } end
function join(player_id, state) return state end
function leave(player_id, state) return state end
function post_tick(tick, state) return state end

local rules = require("rules")

return function(isWall)
    function handle_input(player_id, input, entities)
        rules.apply(entities[player_id], input, isWall)
        return entities
    end
    function zone_tick(entities, zone)
        rules.coast(entities, isWall)
        return entities, zone
    end
end
