-- A player rolls dice into a pot, which a one empties, or rolls none to bank it. Trusting input.dice is a bug.
match_size, max_players, quick_play = 1, 2, true

function init() return {} end
function leave(_, state) return state end
function tick(state) return state end
function get_state(player_id, state) return state[player_id] end

function join(player_id, state)
    state[player_id] = { pot = 0, bank = 0 }
    return state
end

function handle_input(player_id, input, state)
    local me = state[player_id]
    if input.dice <= 0 then me.bank, me.pot = me.bank + me.pot, 0 end
    for _ = 1, math.min(input.dice, 3) do
        local roll = math.random(6)
        me.pot = roll > 1 and me.pot + roll or 0
    end
    return state
end
