game_type = "world"
match_size = 1
max_players = 20
grid_size = 1
zone_size = 400

local GATE = { x = 20, y = 200 }

function spawn_position(player_id, state) return GATE end

function handle_input(player_id, input, entities)
    local me = entities[player_id]
    if not me then return entities end
    me.x = me.x + (input.dx or 0)
    me.y = me.y + (input.dy or 0)

    local other = input.arrest and entities[input.arrest]
    if other and other.x > 100 then
        other.x, other.y = GATE.x, GATE.y
        other.arrests = (other.arrests or 0) + 1
    end
    return entities
end

-- The server calls these too, but this game has nothing to do in them.
function init(config) return {} end
function join(player_id, state) return state end
function leave(player_id, state) return state end
function zone_tick(entities, zone) return entities, zone end
function post_tick(tick, state) return state end
