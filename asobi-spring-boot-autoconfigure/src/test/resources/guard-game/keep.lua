-- Input {dx, dy} walks, {x, y} makes a hero of the player at that spot, and {target} wounds one within 25 units.
game_type = "world"
match_size = 1
max_players = 8
grid_size = 1
zone_size = 1000
view_radius = 0

function init(config) return {} end
function generate_world(seed, config) return { ["0,0"] = {} } end
function spawn_position(player_id, state) return { x = 300, y = 100 } end
function join(player_id, state) return state end
function leave(player_id, state) return state end
function zone_tick(entities, zone) return entities, zone end
function post_tick(tick, state) return state end

function handle_input(player_id, input, entities)
    local me, foe = entities[player_id], input.target and entities[input.target]
    if not me then return entities end
    if input.x then me.x, me.y, me.role, me.hp = input.x, input.y, "hero", 20 end
    me.x, me.y = me.x + (input.dx or 0), me.y + (input.dy or 0)
    if foe and (foe.x - me.x) ^ 2 + (foe.y - me.y) ^ 2 <= 25 ^ 2 then foe.hp = foe.hp - 1 end
    return entities
end
