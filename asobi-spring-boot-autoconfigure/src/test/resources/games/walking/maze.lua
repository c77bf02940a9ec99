-- The town as a match, which has no acks.
match_size = 1
max_players = 4
quick_play = true
listed = true

local rules = require("rules")

function init(config) return { players = {} } end
function join(player_id, state)
    state.players[player_id] = { x = 30, y = 30 }
    return state
end
function leave(player_id, state) return state end
function handle_input(player_id, input, state)
    rules.apply(state.players[player_id], input, rules.town)
    return state
end
function tick(state) return state end
function get_state(player_id, state) return state end
