-- Each dig pays the digger, and a player can dig for a negative depth, which is a bug.
match_size = 1
quick_play = true

function init() return { gold = 0 } end
function join(_, state) return state end
function leave(_, state) return state end
function tick(state) return state end
function get_state(_, state) return state end

function handle_input(player_id, input, state)
    assert(input.depth > 0, "dug upwards")
    state.gold = game.economy.grant(player_id, "gold", input.depth).ok.balance
    return state
end
