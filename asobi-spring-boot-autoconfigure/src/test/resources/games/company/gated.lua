-- A listed pair whose second player needs a code.
match_size = 2
max_players = 2
quick_play = true
listed = true

require("endless")()

local admit = join
function join(player_id, state, ctx)
    if state.joins > 0 and not (ctx and ctx.code == "ok") then return nil, "wrong_code" end
    return admit(player_id, state, ctx)
end
