-- Unlisted, and its state names nobody.
match_size = 2
max_players = 2

require("endless")(function(state) return { joins = state.joins } end)
