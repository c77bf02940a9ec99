-- Unlisted, with a seat to spare. Input {hide: true} takes a player out of the state.
match_size = 2
max_players = 3

require("endless")(function(state)
    local shown = {}
    for id, player in pairs(state.players) do
        if not player.hidden then shown[id] = player end
    end
    return { players = shown, joins = state.joins }
end)
