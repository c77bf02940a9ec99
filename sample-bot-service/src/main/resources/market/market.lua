-- A market square. Input {dx, dy} walks. Any player can make another an offer, {offer = {to, ware, count, price}},
-- and no gold moves until that player sends {accept = the offer's id}. A ware is kept in a wallet of its name.
game_type = "world"
match_size = 1
max_players = 500
tick_rate = 50
grid_size = 1
zone_size = 1000
player_ttl_ms = 30000

-- What a ware costs its seller, who keeps the rest of the price.
local COSTS = { axe = 20, rope = 4 }

local function number(value) return type(value) == "number" and value or 0 end
local function within(value, low, high) return number(value) % 1 == 0 and number(value) >= low and value <= high end

local function offer(seller, terms, entities)
    local cost = COSTS[terms.ware or ""]
    if not (cost and entities[terms.to or ""] and within(terms.count, 1, 100) and within(terms.price, cost, 10000)) then
        return
    end
    local made = { id = game.id(), seller = seller, ware = terms.ware, count = terms.count, price = terms.price }
    game.storage.set("offers", terms.to, made)
    game.send(terms.to, { offer = made })
end

local function accept(buyer, id)
    local made = game.storage.get("offers", buyer).ok
    if not made or made.id ~= id then return end
    local refused = game.economy.debit(buyer, "gold", made.count * made.price, "market").error
    if not refused then
        game.storage.set("offers", buyer, { accepted = id })
        game.economy.grant(buyer, made.ware, made.count, "market")
        local profit = made.count * (made.price - COSTS[made.ware])
        if profit > 0 then game.economy.grant(made.seller, "gold", profit, "market") end
    end
    game.send(buyer, { sale = refused or "paid" })
end

function init(config) return {} end
function generate_world(seed, config) return { ["0,0"] = {} } end
function spawn_position(player_id, state) return { x = 300, y = 300 } end
function join(player_id, state)
    if #game.economy.balance(player_id).ok == 0 then game.economy.grant(player_id, "gold", 100, "welcome") end
    return state
end
function leave(player_id, state) return state end
function handle_input(player_id, input, entities)
    local me = entities[player_id]
    if not me then return entities end
    me.x, me.y = me.x + number(input.dx), me.y + number(input.dy)
    if type(input.set) == "table" then me.role, me.name = input.set.role, input.set.name end
    if type(input.offer) == "table" then offer(player_id, input.offer, entities) end
    if type(input.accept) == "string" then accept(player_id, input.accept) end
    return entities
end
function zone_tick(entities, zone) return entities, zone end
function post_tick(tick, state) return state end
