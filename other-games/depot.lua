-- Holds what the binary wire cannot carry. Input {chest: "nested"} or {chest: "many"} puts down a chest with a list in
-- it, or with 40 fields. {add: id}, {push: id} and {remove: id} make, move and remove a plain entity.
game_type = "world"
match_size = 1
max_players = 8
grid_size = 1
zone_size = 200
view_radius = 0

function init(config) return {} end
function spawn_position(player_id, state) return { x = 100, y = 100 } end
function join(player_id, state) return state end
function leave(player_id, state) return state end
function post_tick(tick, state) return state end
function zone_tick(entities, zone) return entities, zone end

local function chest(kind)
    local made = { x = 20, y = 20 }
    if kind == "nested" then
        made.items = { "rope", "lamp" }
    else
        for shelf = 1, 40 do made["shelf" .. shelf] = 0 end
    end
    return made
end

function handle_input(player_id, input, entities)
    if input.chest then entities.chest = chest(input.chest) end
    if input.add then entities[input.add] = { x = 0, y = 10 } end
    if input.push then
        local pushed = entities[input.push]
        pushed.x = pushed.x + 1
        if pushed.items then pushed.items = { "rope", pushed.x } end
    end
    if input.remove then entities[input.remove] = nil end
    return entities
end
